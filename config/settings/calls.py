"""Live calls. docs/speed.md explains drafts."""

from config.settings.base import env

CALLPATH_DRAFTS = max(0, env.int("CALLPATH_DRAFTS", 4))
