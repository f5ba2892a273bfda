from django.apps import AppConfig


class RecordsConfig(AppConfig):
    name = "calls.records"
    verbose_name = "Records"
