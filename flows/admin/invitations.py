"""Someone who has an account joins another workspace only by their own choice."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.mail import send_mail
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from flows.admin.access import RolesForm
from flows.models import Invitation, Membership
from flows.web.admin import WorkspaceAdmin
from flows.web.pages import admin_page, notice
from flows.web.roles import ROLES, titles

SPENT = "This invitation has been used, withdrawn or has expired. Ask for a new one."


@admin.register(Invitation)
class InvitationAdmin(WorkspaceAdmin):
    form = RolesForm
    list_display = ["name", "role_titles", "by", "expires_at"]
    list_select_related = ["by", "workspace"]
    actions = None

    @admin.display(description="Roles")
    def role_titles(self, invitation: Invitation) -> str:
        return titles(invitation.roles)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return (
            self.list_display
            if obj
            else ["name", *(["email"] if settings.CALLPATH_SENDS_EMAIL else []), "roles"]
        )

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Of none in particular, or Django would go home after a deletion, not to the list.
        return obj is None and super().has_change_permission(request)

    def get_urls(self) -> list[Any]:
        join = path("join/<slug:token>/", self.admin_site.admin_view(self.join_view), name="join")
        return [join, *super().get_urls()]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.shown_once = obj.generate(request.user)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        route = reverse("join-as-new" if obj.email else "admin:join", args=[obj.shown_once])
        link = (
            settings.CALLPATH_PUBLIC_URL + route
            if settings.CALLPATH_PUBLIC_URL
            else request.build_absolute_uri(route)
        )
        if obj.email:
            transaction.on_commit(lambda: _mail(request, obj, link))
        context = {"title": "New invitation", "opts": self.opts, "original": obj, "link": link}
        response = admin_page(request, "admin/flows/invitation.html", **context)
        response["Content-Location"] = reverse("admin:flows_invitation_change", args=[obj.pk])
        return response

    def join_view(self, request: Any, token: str) -> HttpResponse:
        if (invitation := Invitation.find(token)) is None:
            return notice(request, "Invitation", SPENT, 404)
        workspace = invitation.workspace
        if request.user.is_superuser or request.user.workspaces.filter(pk=workspace.pk).exists():
            words = f"You are in {workspace} already, as {request.user}. The invitation is still unused."
            return notice(request, "Invitation", words, 200)
        if request.method != "POST":
            roles = [role for name, role in ROLES.items() if name in invitation.roles]
            about = {"workspace": workspace, "invitation": invitation, "roles": roles}
            return admin_page(request, "admin/flows/join.html", title=f"Join {workspace}", **about)
        if (member := invitation.accept(request.user)) is None:
            return notice(request, "Invitation", SPENT, 404)
        note = f"Joined by an invitation from {invitation.by}. Roles: {titles(member.roles)}."
        self.admin_site.get_model_admin(Membership).log_addition(request, member, note)
        messages.success(request, f"You have joined {workspace}.")
        return redirect(reverse("admin:index", query={"workspace": workspace.pk}))


def _mail(request: HttpRequest, invitation: Invitation, link: str) -> None:
    words = f"{invitation.by} invites you to {invitation.workspace} on Callpath, for 7 days:"
    try:
        send_mail("Callpath: an invitation", f"{words}\n\n{link}\n", None, [invitation.email])
    except OSError as error:
        messages.error(
            request, f"It couldn't be mailed, so give them the link yourself. The mail server: {error}"
        )
    else:
        messages.success(request, f"It has been mailed to {invitation.email}.")
