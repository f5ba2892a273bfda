"""Every setting: `base`, then each other module of this package, one for each area of the product.

An area adds to the lists in `ADDED_TO`, and its other names replace those before.
"""

from importlib import import_module
from pkgutil import iter_modules

from django.core.exceptions import ImproperlyConfigured

ADDED_TO = {
    "INSTALLED_APPS",
    "MIDDLEWARE",
    "CALLPATH_ON_STARTUP",
    "CALLPATH_ON_SHUTDOWN",
    "CALLPATH_MODEL_LOADERS",
    "CALLPATH_PUBLISH_CHECKS",
    "CALLPATH_SIDEBAR",
}


def _load(area: str) -> None:
    try:
        module = import_module(f"{__name__}.{area}")
    except ValueError as error:
        raise ImproperlyConfigured(
            f"An environment variable of the {area} settings is wrong: {error}"
        ) from error
    for name, value in vars(module).items():
        if name in ADDED_TO:
            globals()[name] = [*(known := globals().get(name, [])), *(v for v in value if v not in known)]
        elif name.isupper():
            globals()[name] = value


for _area in ["base", *sorted(found.name for found in iter_modules(__path__) if found.name != "base")]:
    _load(_area)
