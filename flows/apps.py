from django.apps import AppConfig


class FlowsConfig(AppConfig):
    name = "flows"
    label = "flows"
