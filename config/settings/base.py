"""The home, the hosts and Django's own settings. docs/settings.md lists the variables."""

import ipaddress
import os
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from flows.base.keyfiles import kept_key

# Compose passes a variable that isn't set as an empty one, and a pasted value brings its line break.
given = {name: value.strip() for name, value in os.environ.items() if value.strip()}
env = environ.Env()
env.ENVIRON = given
_config = Path(__file__).resolve().parent.parent

CALLPATH_HOME = Path(given.get("CALLPATH_HOME") or platformdirs.user_data_path("callpath"))
CALLPATH_HOME = CALLPATH_HOME.expanduser().absolute()
DEBUG = env.bool("CALLPATH_DEBUG", False)

# Lazy, so that a command which signs nothing writes nothing to the home.
SECRET_KEY = os.environ.get("CALLPATH_SECRET_KEY") or lazy(kept_key, str)(CALLPATH_HOME / "secret.key")
CALLPATH_ENCRYPTION_KEY = os.environ.get("CALLPATH_ENCRYPTION_KEY", "")
CALLPATH_ADMIN_PASSWORD = os.environ.get("CALLPATH_ADMIN_PASSWORD", "")

CALLPATH_PUBLIC_URL = given.get("CALLPATH_PUBLIC_URL", "").rstrip("/")
_public = urlsplit(CALLPATH_PUBLIC_URL)
if CALLPATH_PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname):
    raise ImproperlyConfigured("CALLPATH_PUBLIC_URL must be a whole URL, such as https://calls.example.com.")
# Where this server reaches itself. `serve` sets it.
CALLPATH_OWN_URL = given.get("CALLPATH_OWN_URL", "").rstrip("/")


def _list(name: str) -> list[str]:
    return given.get(name, "").replace(",", " ").split()


CALLPATH_ALLOWED_NETWORKS = _list("CALLPATH_ALLOWED_NETWORKS")
for _network in CALLPATH_ALLOWED_NETWORKS:
    try:
        ipaddress.ip_network(_network)
    except ValueError as error:
        raise ImproperlyConfigured(
            f"CALLPATH_ALLOWED_NETWORKS: {error}. Write it like 10.0.0.0/8."
        ) from error

CALLPATH_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
ALLOWED_HOSTS = [*CALLPATH_LOOPBACK, *_list("CALLPATH_ALLOWED_HOSTS")]
CALLPATH_HOSTS_ARE_NAMED = bool(_list("CALLPATH_ALLOWED_HOSTS"))
if _public.hostname:
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
SESSION_COOKIE_NAME = "callpath_session"
_https_only = env.bool("CALLPATH_HTTPS_ONLY", False)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https_only
CALLPATH_HSTS_SECONDS = 365 * 24 * 60 * 60
SECURE_HSTS_SECONDS = CALLPATH_HSTS_SECONDS if _https_only else 0
# Probes, and the server's own requests to the demo shop, don't come through the proxy.
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)/?$", r"^demo-shop/"]
# HSTS for subdomains, and preloading it, are for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

TIME_ZONE = given.get("CALLPATH_TIME_ZONE") or given.get("TIME_ZONE", "UTC")
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, ValueError, OSError) as error:
    raise ImproperlyConfigured(f'"{TIME_ZONE}" isn\'t a time zone. Use a name like Asia/Kolkata.') from error
USE_TZ = True
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English")]  # Every admin page translates the name of each.

ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel holds the templates inside this package, and a clone beside it.
        "DIRS": [_config / "templates" if (_config / "templates").is_dir() else _config.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["flows.web.forms.tags"],
        },
    }
]

STATIC_URL = "/static/"
# Recordings and uploads. No URL serves this folder: a view hands out a file after checking who asks.
MEDIA_ROOT = CALLPATH_HOME / "media"
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024
CALLPATH_MAX_UPLOAD_BYTES = env.int("CALLPATH_MAX_UPLOAD_MB", 256) * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
