from config.settings.base import env

CALLPATH_WEBHOOK_KEEP_DAYS = env.int("CALLPATH_WEBHOOK_KEEP_DAYS", 30)
