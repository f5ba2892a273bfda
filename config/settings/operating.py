"""Limits, metrics and the log. docs/operating.md lists the variables."""

import logging

from django.core.exceptions import ImproperlyConfigured

from config.logs import is_news
from config.settings.base import REDIS_URL, env

CALLPATH_MAX_LIVE_CALLS = env.int("CALLPATH_MAX_LIVE_CALLS", 100)
CALLPATH_DRAIN_SECONDS = env.float("CALLPATH_DRAIN_SECONDS", 5)
CALLPATH_METRICS_TOKEN = env.str("CALLPATH_METRICS_TOKEN", "").strip()

_in_memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
_in_redis = {
    "BACKEND": "django.core.cache.backends.redis.RedisCache",
    "LOCATION": REDIS_URL,
    "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 2},
}
# Workers leave word in `pulse` that they are alive.
CACHES = {"default": _in_memory, "pulse": _in_redis if REDIS_URL else _in_memory | {"LOCATION": "pulse"}}

_level = logging.getLevelNamesMapping().get(env.str("CALLPATH_LOG_LEVEL", "").upper() or "WARNING")
if _level is None:
    raise ImproperlyConfigured("CALLPATH_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
_format = env.str("CALLPATH_LOG_FORMAT", "").lower() or "plain"
if _format not in ("plain", "json"):
    raise ImproperlyConfigured("CALLPATH_LOG_FORMAT must be plain or json.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "config.logs.Plain"}, "json": {"()": "config.logs.Json"}},
    "filters": {"news": {"()": "django.utils.log.CallbackFilter", "callback": is_news}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _format}},
    # Below a warning, libraries log whole URLs, headers and frames, which hold callers' words and secrets.
    "root": {"handlers": ["stderr"], "level": max(_level, logging.WARNING)},
    "loggers": {
        **{name: {"level": _level} for name in ("config", "flows", "calls", "integrations")},
        "django": {"handlers": [], "level": "WARNING"},
        # A client's 4xx is in its answer, and isn't the operator's problem.
        "django.request": {"level": "ERROR", "filters": ["news"]},
        "django.security": {"level": "CRITICAL"},
    },
}
