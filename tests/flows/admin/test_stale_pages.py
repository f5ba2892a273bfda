"""A page that was left open in a second tab."""

import pytest
from django.urls import reverse

from flows.models import Sop
from tests.support import sample_rows
from tests.support.html_forms import forms_of


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        ("carrier", "max_concurrent", "2"),
        ("number", "data", '{"clinic": "Elm Street"}'),
        ("webhook", "url", "https://new.example.invalid/"),
        ("provider", "model", "large"),
        ("credential", "username", "shop"),
        ("knowledgebase", "description", "Prices"),
        ("workspacevalue", "value", "Elm Street"),
        ("apikey", "rate_limit", "5"),
        ("membership", "roles", "editor"),
        ("user", "email", "dana@example.com"),
        ("workspace", "timezone", "Asia/Kolkata"),
        ("sop", "never", "Promise a refund"),
    ],
)
def test_its_first_save_is_refused_and_undoes_nothing(workspace, staff, kind, field, value):
    row = (sample_rows.build(workspace) | {"sop": Sop.objects.get(pk=workspace.pk)})[kind]
    url = reverse(f"admin:{row._meta.app_label}_{kind}_change", args=[row.pk])

    def form_on(page):
        return next(form for form in forms_of(page) if field in form.fields)

    first, second = form_on(staff.get(url)), form_on(staff.get(url))
    assert first.send(staff, **{field: value}).status_code == 302
    refused = second.send(staff)
    assert "changed after you opened this page" in refused.text
    assert form_on(staff.get(url)).fields[field] == [value]

    assert form_on(refused).send(staff).status_code == 302
    assert form_on(staff.get(url)).fields[field] != [value]
