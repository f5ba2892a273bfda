from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldBooleanSwitchWidget

from flows.models.keys import AREAS, ApiKey
from flows.web.admin import WorkspaceAdmin
from flows.web.pages import admin_page

LEVELS = [("", "No access"), ("read", "Read"), ("write", "Read and write")]
SHOWN_ONCE = "A key is shown only once, when it is made. If you have no copy, delete it and make another."


class ApiKeyForm(forms.ModelForm):
    limited = forms.BooleanField(
        label="Only the scopes below",
        help_text="While this is off, the key can do everything.",
        required=False,
        widget=UnfoldBooleanSwitchWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(self.instance.scopes or {}, limited=self.instance.scopes is not None)

    def clean(self) -> None:
        chosen = {area: level for area in AREAS if (level := self.cleaned_data.get(area))}
        if chosen and not self.cleaned_data.get("limited"):
            self.add_error("limited", "Turn this on to limit the key, or set each scope to No access.")
        self.instance.scopes = chosen if self.cleaned_data.get("limited") else None


@admin.register(ApiKey)
class ApiKeyAdmin(WorkspaceAdmin):
    form = type(
        "ApiKeyForm",
        (ApiKeyForm,),
        {
            area: forms.ChoiceField(
                label=about, choices=LEVELS, required=False, widget=UnfoldAdminSelectWidget
            )
            for area, about in AREAS.items()
        },
    )
    list_display = ["name", "prefix", "status", "may_use", "rate_limit", "last_used_at"]
    actions = ["revoke"]
    change_form_outer_before_template = "admin/flows/revoke.html"

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        fieldsets = super().get_fieldsets(request, obj)
        if obj and not self.has_change_permission(request, obj):
            return fieldsets
        if obj:
            fieldsets[0][1]["description"] = SHOWN_ONCE
        return [*fieldsets, ("Scopes", {"fields": ["limited", *AREAS]})]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        fixed = obj and not self.has_change_permission(request, obj)
        return ["name", "rate_limit", "expires_at", *(["status", "may_use"] if fixed else [])]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.revoked_at)

    @admin.display(description="Status")
    def status(self, key: ApiKey) -> str:
        tone, words = ("bad", key.is_over.capitalize()) if key.is_over else ("good", "Active")
        return format_html('<span class="cp-tag cp-{}">{}</span>', tone, words)

    @admin.display(description="Scopes")
    def may_use(self, key: ApiKey) -> str:
        if key.scopes is None:
            return "All"
        return ", ".join(f"{area}:{level}" for area, level in key.scopes.items()) or "None"

    @admin.action(description="Revoke the selected keys", permissions=["change"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        active = list(keys.filter(revoked_at=None))
        keys.filter(revoked_at=None).update(revoked_at=timezone.now())
        for key in active:
            self.log_change(request, key, "Revoked.")
        self.message_user(request, f"Keys revoked: {len(active)}. They no longer work.")

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            # Only these, so that an edit can't undo a revocation that came meanwhile.
            obj.save(update_fields=["name", "scopes", "rate_limit", "expires_at"])
        else:
            obj.shown_once = obj.generate()

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: str | None = None
    ) -> HttpResponse:
        # In this answer alone: a message would put the key in a cookie or the session table.
        response = admin_page(
            request, "admin/flows/key.html", title="New API key", opts=self.opts, original=obj
        )
        response["Content-Location"] = reverse("admin:flows_apikey_change", args=[obj.pk])
        return response
