from django.apps import AppConfig


class KnowledgeConfig(AppConfig):
    name = "integrations.knowledge"
    label = "knowledge"
