"""Calling rules as staff set them, and a call that meets them."""

import pytest
from django.urls import reverse

from tests.support.twilio_server import OURS


@pytest.fixture
def set_rules(driven, staff):
    page = staff.get(reverse("admin:campaigns_callingrules_changelist")).url

    def save(**rules):
        assert staff.post(page, {"when": "any", "daily_cap": 3, **rules}).status_code == 302

    save()
    return save


def single_call(driven, to):
    return driven.api.post(
        "/api/v1/calls/", {"agent": driven.agent.pk, "channel": "phone", "to": to, "from": OURS}
    )
