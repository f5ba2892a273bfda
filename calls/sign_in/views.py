from typing import Any

import requests
from allauth.account.utils import perform_login
from allauth.socialaccount.adapter import get_adapter
from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from unfold.forms import AuthenticationForm

from calls.records.models import AuditEntry
from flows.admin.invitations import SPENT
from flows.models import Invitation
from flows.web.roles import titles


class LogIn(LoginView):
    """The admin's own form. allauth takes it from there, and asks for a second factor."""

    template_name = "sign_in/login.html"
    authentication_form = AuthenticationForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if admin.site.has_permission(request):
            return admin.site.login(request)  # It sends them home.
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        own = {
            "title": "Log in",
            "app_path": self.request.get_full_path(),
            "username": self.request.user.get_username(),
            "provider": settings.CALLPATH_OIDC_NAME if settings.CALLPATH_OIDC_URL else "",
            "sends_email": settings.CALLPATH_SENDS_EMAIL,
        }
        return super().get_context_data(**kwargs) | admin.site.each_context(self.request) | own

    def form_valid(self, form: Any) -> HttpResponse:
        return perform_login(self.request, form.get_user(), redirect_url=self.get_success_url())


def only_with(setting: str, view: Any) -> Any:
    def guarded(request: HttpRequest, **given: Any) -> HttpResponse:
        if not getattr(settings, setting):
            raise Http404
        try:
            return view(request, **given)
        except (requests.RequestException, KeyError) as error:  # The provider is away, or isn't one.
            if "provider_id" not in given:
                raise
            return get_adapter().on_authentication_error(request, None, exception=error)

    return guarded


class NewAccountForm(UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        for field in self.fields.values():
            field.help_text = ""


@transaction.atomic
def join(request: HttpRequest, token: str) -> HttpResponse:
    """An invitation that was mailed also lets a newcomer make their account."""
    if not ((invitation := Invitation.find(token)) and invitation.email):
        return render(request, "sign_in/join.html", {"spent": SPENT}, status=404)
    form: forms.ModelForm[Any] = NewAccountForm(request.POST or None)
    if not form.is_valid():
        context = {"invitation": invitation, "form": form, "have_one": reverse("admin:join", args=[token])}
        return render(request, "sign_in/join.html", context)
    form.instance.email, form.instance.is_staff = invitation.email, True
    if not (member := invitation.accept(user := form.save())):
        transaction.set_rollback(True)
        return render(request, "sign_in/join.html", {"spent": SPENT}, status=404)
    detail = f"Joined by an invitation from {invitation.by}. Roles: {titles(member.roles)}."
    about = {"kind": "member", "subject": user.username, "detail": detail}
    AuditEntry.objects.create(workspace=invitation.workspace, actor=user.username, action="added", **about)
    return perform_login(request, user, redirect_url=reverse("admin:index"))
