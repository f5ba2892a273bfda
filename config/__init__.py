"""Settings, URLs, ASGI and Celery: the wiring, and nothing else."""

# Imported here so that every process binds its tasks to this app, and `celery -A config` finds it.
from config.celery import app as celery_app

__all__ = ["celery_app"]
