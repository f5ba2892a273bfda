from django.apps import AppConfig


class ImportsConfig(AppConfig):
    name = "calls.campaigns.imports"
    label = "imports"
