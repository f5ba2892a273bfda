"""Limits, metrics and the log. The manual lists the variables."""

import logging

from django.core.exceptions import ImproperlyConfigured

from config.settings.base import env, given

# With none, it follows the speech that the calls use.
CALLPATH_MAX_LIVE_CALLS = env.int("CALLPATH_MAX_LIVE_CALLS", None)
CALLPATH_DRAIN_SECONDS = env.float("CALLPATH_DRAIN_SECONDS", 5)
CALLPATH_PRELOAD = env.bool("CALLPATH_PRELOAD", True)
CALLPATH_REVIEW_SAMPLE = env.float("CALLPATH_REVIEW_SAMPLE", 0.02)
CALLPATH_WEBHOOK_KEEP_DAYS = env.int("CALLPATH_WEBHOOK_KEEP_DAYS", 30)
CALLPATH_METRICS_TOKEN = given.get("CALLPATH_METRICS_TOKEN", "")

_level = logging.getLevelNamesMapping().get(given.get("CALLPATH_LOG_LEVEL", "WARNING").upper())
if _level is None:
    raise ImproperlyConfigured("CALLPATH_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
_format = given.get("CALLPATH_LOG_FORMAT", "plain").lower()
if _format not in ("plain", "json"):
    raise ImproperlyConfigured("CALLPATH_LOG_FORMAT must be plain or json.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "config.logs.Plain"}, "json": {"()": "config.logs.Json"}},
    "filters": {"news": {"()": "django.utils.log.CallbackFilter", "callback": "ext://config.logs.is_news"}},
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
