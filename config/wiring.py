from importlib import import_module
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule

OURS = ("flows", "calls", "integrations")


def offered(module: str, name: str) -> list[Any]:
    """`name` from each of our apps that has it in a module called `module`."""
    modules = [
        import_module(f"{app.name}.{module}")
        for app in apps.get_app_configs()
        if app.name.partition(".")[0] in OURS and module_has_submodule(app.module, module)
    ]
    return [getattr(found, name) for found in modules if hasattr(found, name)]
