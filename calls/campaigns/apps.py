from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "calls.campaigns"
    label = "campaigns"
