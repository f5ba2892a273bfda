"""Roles, records, reports and alerts. docs/reports.md lists the variables."""

from config.settings.base import UNFOLD, env

INSTALLED_APPS = ["calls.records", "calls.reports"]
MIDDLEWARE = ["calls.records.middleware.AccessMiddleware"]
AUTHENTICATION_BACKENDS = ["flows.roles.RoleBackend"]
CALLPATH_SIDEBAR = [("Operate", "Live board", "sensors", "live-board")]
UNFOLD["DASHBOARD_CALLBACK"] = "calls.reports.home.context"

CALLPATH_SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
if CALLPATH_SENDS_EMAIL:
    vars().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("CALLPATH_FROM_EMAIL", "") or "callpath@localhost"
