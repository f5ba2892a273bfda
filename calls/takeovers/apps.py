from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class TakeoversConfig(AppConfig):
    name = "calls.takeovers"
    label = "takeovers"

    def ready(self) -> None:
        from calls.takeovers import presence

        user_logged_out.connect(presence.signed_out)
