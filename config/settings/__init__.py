# ruff: noqa: F403

from django.core.exceptions import ImproperlyConfigured

try:
    from config.settings.base import *
    from config.settings.operating import *
    from config.settings.services import *
    from config.settings.sign_in import *
    from config.settings.understanding import *
    from config.settings.voice import *
    from config.settings.web import *
    from config.settings.wiring import *
except ValueError as error:
    raise ImproperlyConfigured(f"An environment variable is wrong: {error}") from error
