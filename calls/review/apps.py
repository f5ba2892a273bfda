from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "calls.review"
    label = "review"
