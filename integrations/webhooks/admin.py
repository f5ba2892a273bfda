import json
from copy import deepcopy
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST
from unfold.decorators import display
from unfold.paginator import InfinitePaginator
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from flows.models import Agent, Workspace
from flows.web.admin import WorkspaceAdmin, namer, never, visible
from flows.web.pages import need
from integrations.webhooks import events, filters
from integrations.webhooks.models import EVENT_TYPES, Delivery, Event, Webhook

SHOW_SECRET = "show_webhook_secret"  # In the session: whose secret the next page may show


class ButtonsAdmin(WorkspaceAdmin):
    """Each name in `buttons` is a method that a POST from the row's page runs."""

    buttons: list[str] = []

    class Media:
        css = {"all": ["webhooks/admin.css"]}
        js = ["webhooks/admin.js"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self._press))
        own = [path(f"<uuid:pk>/{name}/", view, {"name": name}, f"webhooks_{name}") for name in self.buttons]
        return own + super().get_urls()

    def _press(self, request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
        row = get_object_or_404(self.get_queryset(request), pk=pk)
        need(request, f"webhooks.change_{self.opts.model_name}")
        return getattr(self, name)(request, row)


class WebhookForm(forms.ModelForm):
    events = forms.MultipleChoiceField(
        choices=[(name, f"{name}: {meaning}") for name, meaning in EVENT_TYPES.items()],
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Tick none to get them all.",
    )
    agents = forms.MultipleChoiceField(
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Tick none to hear of them all.",
    )


@admin.register(Webhook)
class WebhookAdmin(ButtonsAdmin):
    form = WebhookForm
    fields = ["url", "description", "events", "agents", "rehearsals", "enabled"]
    list_display = ["__str__", "wants", "state", "pending", "failed"]
    change_form_outer_before_template = "webhooks/webhook.html"
    buttons = ["test", "rotate"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        agents = visible(Agent.objects.filter(**{"workspace": obj.workspace_id} if obj else {}), request)
        name = str if obj else namer(request)
        known = {str(agent.pk): name(agent) for agent in agents.only("name", "workspace")}
        gone = {pk: "An agent that was deleted" for pk in (obj.agents if obj else []) if pk not in known}
        if "agents" in form.base_fields:
            form.base_fields["agents"] = field = deepcopy(form.base_fields["agents"])
            field.choices = list((known | gone).items())
        return form

    @display(description="Events")
    def wants(self, webhook: Webhook) -> str:
        return ", ".join(webhook.events) or "All"

    @display(description="State", label={"On": "success", "Gone": "danger"})
    def state(self, webhook: Webhook) -> str:
        return "On" if webhook.enabled else "Gone" if webhook.disabled_reason else "Off"

    def pending(self, webhook: Webhook) -> int:
        return webhook.deliveries.filter(status=Delivery.Status.PENDING).count()

    def failed(self, webhook: Webhook) -> int:
        return webhook.deliveries.filter(status=Delivery.Status.FAILED).count()

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        if change:
            obj.save_changes(form.changed_data)
        else:
            obj.save()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would list every delivery, and ask for the right to delete each.
        counts = {"webhooks": len(objs), "deliveries": Delivery.objects.filter(webhook__in=objs).count()}
        return [str(webhook) for webhook in objs], counts, set(), []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return self._delete_view(request, object_id, extra_context)  # Django's own is one transaction.

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        for webhook in queryset:
            webhook.delete()

    def response_add(self, request: HttpRequest, obj: Webhook, post_url_continue: Any = None) -> HttpResponse:
        return self._show_secret(request, obj)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if webhook := context["original"]:
            context |= {"pending": self.pending(webhook), "failed": self.failed(webhook)}
            context["show_secret"] = request.session.pop(SHOW_SECRET, None) == str(webhook.pk)
        return super().render_change_form(request, context, *args, **kwargs)

    def test(self, request: HttpRequest, webhook: Webhook) -> HttpResponse:
        if not webhook.enabled:
            messages.error(request, events.IS_OFF)
            return self.to_its_page(webhook)
        delivery = events.send_test(webhook)
        if self.admin_site.get_model_admin(Delivery).has_view_permission(request):
            return redirect("admin:webhooks_delivery_change", delivery.pk)
        messages.success(request, "A test event is on its way.")
        return self.to_its_page(webhook)

    def rotate(self, request: HttpRequest, webhook: Webhook) -> HttpResponse:
        webhook.rotate_secret()
        self.log_change(request, webhook, "Rotated the secret.")
        return self._show_secret(request, webhook)

    def _show_secret(self, request: HttpRequest, webhook: Webhook) -> HttpResponse:
        request.session[SHOW_SECRET] = str(webhook.pk)
        return self.to_its_page(webhook)


class TypeFilter(admin.SimpleListFilter):
    title = "event"
    parameter_name = "type"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in [*EVENT_TYPES, events.TEST_TYPE]]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> QuerySet[Delivery]:
        return (
            filters.of_events(queryset, Workspace.for_user(request.user), type=self.value())
            if self.value()
            else queryset
        )


@admin.register(Delivery)
class DeliveryAdmin(ButtonsAdmin):
    workspace_field = "webhook__workspace"
    list_display = ["event", "webhook", "state", "tries", "last_attempt", "next_attempt_at", "created_at"]
    list_filter = ["status", "webhook", TypeFilter]
    search_fields = ["event__key"]
    search_help_text = "A webhook-id, or a call's or contact's id"
    # Counting or sorting them all would take seconds.
    paginator, show_full_result_count, show_facets = InfinitePaginator, False, admin.ShowFacets.NEVER
    sortable_by, list_select_related, list_per_page = ["created_at"], (), 50
    fieldsets: list[Any] = [(None, {"fields": ["webhook", "event", "message_id", "created_at"]})]
    change_form_outer_before_template = "webhooks/delivery.html"
    change_form_outer_after_template = "webhooks/body.html"
    actions = ["resend_selected"]
    buttons = ["resend"]
    has_add_permission = has_change_permission = has_delete_permission = never

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        event = Prefetch("event", Event.objects.defer("body"))
        webhook = Prefetch("webhook", Webhook.objects.defer("secret", "old_secret"))
        own = filters.in_workspaces(Delivery.objects.all(), Workspace.for_user(request.user))
        return own.prefetch_related(event, webhook, "attempts")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        if (event := Event.id_in(search_term.strip())) is not None:
            return queryset.filter(event=event), False
        if words := search_term.strip():
            queryset = filters.of_events(queryset, Workspace.for_user(request.user), key__icontains=words)
        return queryset, False

    def has_resend_permission(self, request: Any) -> bool:
        return request.user.has_perm("webhooks.change_delivery")

    @display(
        description="Status",
        ordering="status",
        label={"delivered": "success", "failed": "danger", "pending": "warning"},
    )
    def state(self, delivery: Delivery) -> str:
        return delivery.status

    @display(description="Attempts")
    def tries(self, delivery: Delivery) -> int:
        return len(delivery.attempts.all())

    def last_attempt(self, delivery: Delivery) -> str:
        attempts = list(delivery.attempts.all())
        return str(attempts[-1]) if attempts else ""

    @display(description="webhook-id")
    def message_id(self, delivery: Delivery) -> str:
        return delivery.event.message_id

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        context["body"] = json.dumps(json.loads(context["original"].event.body), indent=2, ensure_ascii=False)
        return super().render_change_form(request, context, *args, **kwargs)

    def resend(self, request: HttpRequest, delivery: Delivery) -> HttpResponse:
        self.resend_selected(request, Delivery.objects.filter(pk=delivery.pk))
        return self.to_its_page(delivery)

    @admin.action(description="Send the selected deliveries again", permissions=["resend"])
    def resend_selected(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> None:
        off = queryset.filter(webhook__enabled=False).count()
        if sent := events.resend(queryset):
            messages.success(request, f"{sent:,} will be sent again now.")
        if off:
            messages.warning(request, f"{off:,} can't be sent while the webhook is off. Turn it on first.")
