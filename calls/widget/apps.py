from django.apps import AppConfig


class WidgetConfig(AppConfig):
    name = "calls.widget"
    label = "widget"
