import json
from typing import Any
from uuid import UUID

import django_filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from flows.web.api.base import WorkspaceSerializer, WorkspaceViewSet
from flows.web.api.errors import Conflict
from flows.web.api.filters import SINCE, only_changed
from integrations.webhooks import events, filters
from integrations.webhooks.models import EVENT_TYPES, Attempt, Delivery, Webhook

DELIVERIES = Delivery.objects.prefetch_related("event", "attempts")


class UrlField(serializers.CharField):
    schema_rules = {"pattern": r"^\s*[Hh][Tt][Tt][Pp][Ss]?://[^\x00]+$"}


class WebhookSerializer(WorkspaceSerializer):
    events = serializers.ListField(
        child=serializers.ChoiceField(
            list(EVENT_TYPES),
            error_messages={"invalid_choice": f'"{{input}}" isn\'t one of {", ".join(EVENT_TYPES)}.'},
        ),
        required=False,
        help_text="Empty or absent for every type.",
    )

    agents = serializers.ListField(
        child=serializers.UUIDField(), required=False, help_text="Empty or absent for every agent."
    )

    class Meta:
        model = Webhook
        fields = [
            "id",
            "url",
            "events",
            "agents",
            "rehearsals",
            "description",
            "enabled",
            "disabled_reason",
            "created_at",
            "updated_at",
        ]

    def build_standard_field(self, field_name: str, model_field: Any) -> Any:
        kind, options = super().build_standard_field(field_name, model_field)
        return UrlField if field_name == "url" else kind, options

    def validate_events(self, types: list[str]) -> list[str]:
        return list(dict.fromkeys(types))

    def validate_agents(self, given: list[UUID]) -> list[str]:
        known = {str(pk) for pk in self.context["view"].workspace.agents.values_list("pk", flat=True)}
        ids, kept = list(dict.fromkeys(map(str, given))), getattr(self.instance, "agents", [])
        if unknown := [pk for pk in ids if pk not in known and pk not in kept]:
            raise serializers.ValidationError(f"There is no agent {unknown[0]}.")
        return ids

    def update(self, instance: Webhook, validated_data: dict[str, Any]) -> Webhook:
        for name, value in validated_data.items():
            setattr(instance, name, value)
        instance.save_changes(list(validated_data))
        return instance


class WebhookWithSecretSerializer(WebhookSerializer):
    secret = serializers.CharField(read_only=True, help_text="Shown this once.")

    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]


class DeliveryAttemptSerializer(serializers.ModelSerializer):
    class Meta:
        model = Attempt
        fields = ["at", "status_code", "error", "response", "ms"]


class DeliverySerializer(WorkspaceSerializer):
    type = serializers.CharField(source="event.type")
    message_id = serializers.CharField(source="event.message_id", help_text="The webhook-id header.")
    body = serializers.SerializerMethodField()
    attempts = DeliveryAttemptSerializer(many=True)

    class Meta:
        model = Delivery
        fields = [
            "id",
            "webhook",
            "type",
            "message_id",
            "status",
            "next_attempt_at",
            "created_at",
            "updated_at",
            "attempts",
            "body",
        ]

    def get_body(self, delivery: Delivery) -> dict[str, Any]:
        return json.loads(delivery.event.body)


class WebhookViewSet(viewsets.ModelViewSet, WorkspaceViewSet):
    queryset = Webhook.objects.defer("secret", "old_secret")
    filterset_fields = ["enabled"]

    def get_serializer_class(self) -> Any:
        return WebhookWithSecretSerializer if self.action in ("create", "rotate") else WebhookSerializer

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def rotate(self, request: Request, pk: str) -> Response:
        """Makes a new secret. The old one signs too for 24 hours."""
        webhook = self.get_object()
        webhook.rotate_secret()
        return Response(self.get_serializer(webhook).data)

    @extend_schema(request=None, responses={202: DeliverySerializer})
    @action(["post"], detail=True)
    def test(self, request: Request, pk: str) -> Response:
        """Sends a `webhook.test` event."""
        webhook = self.get_object()
        if not webhook.enabled:
            raise Conflict(events.IS_OFF)
        return Response(DeliverySerializer(events.send_test(webhook)).data, 202)

    @extend_schema(responses=DeliverySerializer(many=True), parameters=[SINCE], filters=False)
    @action(["get"], detail=True)
    def deliveries(self, request: Request, pk: str) -> Response:
        page = self.paginate_queryset(only_changed(DELIVERIES.filter(webhook=self.get_object()), request))
        return self.get_paginated_response(DeliverySerializer(page, many=True).data)


class DeliveryFilter(django_filters.FilterSet):
    webhook = django_filters.UUIDFilter("webhook_id")
    type = django_filters.CharFilter(method="of_type")
    status = django_filters.ChoiceFilter(choices=Delivery.Status.choices)
    since = django_filters.IsoDateTimeFilter("created_at", "gte")

    def of_type(self, deliveries: Any, name: str, type: str) -> Any:
        return filters.of_events(deliveries, [self.request.auth.workspace], type=type)


class DeliveryViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, WorkspaceViewSet):
    queryset = DELIVERIES
    serializer_class = DeliverySerializer
    filterset_class = DeliveryFilter
    workspace_field = "webhook__workspace"

    def get_queryset(self) -> Any:
        if getattr(self, "swagger_fake_view", False):
            return DELIVERIES.none()
        return filters.in_workspaces(DELIVERIES, [self.workspace])

    @extend_schema(request=None, responses={202: DeliverySerializer})
    @action(["post"], detail=True)
    def resend(self, request: Request, pk: str) -> Response:
        """Sends it again now, with the same id and body."""
        if not events.resend(Delivery.objects.filter(pk=self.get_object().pk)):
            raise Conflict(events.IS_OFF)
        return Response(self.get_serializer(self.get_object()).data, 202)


router = SimpleRouter()
router.register("webhooks", WebhookViewSet)
router.register("deliveries", DeliveryViewSet)
