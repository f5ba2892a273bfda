from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "calls.campaigns"
    label = "campaigns"

    def ready(self) -> None:
        from calls.campaigns import attempt_results, ring_backs, tasks  # noqa: F401 (they listen for signals)
