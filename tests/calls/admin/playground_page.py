"""Where an agent's playground is."""

from django.urls import reverse


def home(agent):
    return reverse("playground", args=[agent.pk])
