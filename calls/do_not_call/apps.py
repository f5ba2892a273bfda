from django.apps import AppConfig


class DoNotCallConfig(AppConfig):
    name = "calls.do_not_call"
    label = "do_not_call"
    verbose_name = "Do-not-call"
