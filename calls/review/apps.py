from django.apps import AppConfig
from django.db.models.signals import post_save


class ReviewConfig(AppConfig):
    name = "calls.review"
    label = "review"

    def ready(self) -> None:
        from calls.review import filing

        post_save.connect(filing.file, sender="calls.Decision")
