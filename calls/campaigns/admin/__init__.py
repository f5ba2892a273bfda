from calls.campaigns.admin import campaigns, rules  # noqa: F401
