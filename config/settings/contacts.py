"""Contact files and the do-not-call list."""

INSTALLED_APPS = ["calls.campaigns.imports", "calls.do_not_call"]
