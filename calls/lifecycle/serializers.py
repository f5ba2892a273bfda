"""A call as clients see it, in the API and in webhooks."""

from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from calls.lifecycle.answers import answers_of
from calls.models import Call, Decision, Note, Takeover, ToolCall, Utterance
from integrations.telephony.models import public_url


@extend_schema_field({"type": "string", "nullable": True})
class TextOrNull(serializers.ReadOnlyField):
    def to_representation(self, value: str) -> str | None:
        return value or None


@extend_schema_field(OpenApiTypes.OBJECT)
class ObjectField(serializers.JSONField):
    pass


class MomentSerializer(serializers.ModelSerializer):
    """A page of calls holds thousands, so what DRF would look up for each value is found directly."""

    def get_fields(self) -> dict[str, Any]:
        at = serializers.DateTimeField(default_timezone=timezone.get_current_timezone())
        return super().get_fields() | {"at": at}

    def to_representation(self, row: Any) -> dict[str, Any]:
        return {
            name: None
            if (value := getattr(row, str(field.source))) is None
            else field.to_representation(value)
            for name, field in self.fields.items()
        }


class UtteranceSerializer(MomentSerializer):
    name = TextOrNull()

    class Meta:
        model = Utterance
        fields = ["speaker", "name", "text", "step", "at", "cut", "aside", "passages", "timings"]


class DecisionSerializer(MomentSerializer):
    to = TextOrNull()
    path = TextOrNull()
    request = TextOrNull()
    model = TextOrNull()
    flag = TextOrNull()
    collected = ObjectField()

    class Meta:
        model = Decision
        fields = [
            "id", "to", "by", "reason", "confidence", "model", "ms", "at", "path", "request", "measured",
            "flag", "doubtful", "alternatives", "collected", "answer",
        ]  # fmt: skip

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), "from": serializers.CharField(source="step")}


class ToolCallSerializer(MomentSerializer):
    arguments = ObjectField()
    answer = serializers.JSONField(allow_null=True)
    error = TextOrNull()

    class Meta:
        model = ToolCall
        fields = ["name", "arguments", "status", "answer", "error", "step", "at", "ms"]


class NoteSerializer(MomentSerializer):
    data = ObjectField()  # type: ignore[assignment]

    class Meta:
        model = Note
        fields = ["kind", "text", "data", "step", "at"]


class TakeoverSerializer(serializers.ModelSerializer):
    call = serializers.UUIDField(source="call_id")
    name = TextOrNull()

    class Meta:
        model = Takeover
        fields = ["call", "status", "reason", "name", "until", "created_at", "updated_at"]


class CallSerializer(serializers.ModelSerializer):
    takeover = TakeoverSerializer(allow_null=True, read_only=True)
    ended_by = TextOrNull()
    agent = serializers.UUIDField(source="agent_id")
    version = serializers.IntegerField(source="version.number", allow_null=True)
    external_id = TextOrNull()
    to = TextOrNull(source="to_number")
    data = ObjectField()  # type: ignore[assignment]
    campaign = serializers.UUIDField(source="campaign_id", allow_null=True)
    contact = serializers.IntegerField(source="contact_id", allow_null=True)
    outcome = TextOrNull()
    transferred_to = TextOrNull()
    collected_fields = ObjectField()
    answers = serializers.SerializerMethodField()
    summary = TextOrNull(source="analysis.summary", allow_null=True)
    analysis = serializers.SerializerMethodField()
    cost = serializers.FloatField(source="analysis.cost", allow_null=True, read_only=True)
    recording_url = serializers.SerializerMethodField()
    transcript = UtteranceSerializer(many=True)
    decisions = DecisionSerializer(many=True)
    tool_calls = ToolCallSerializer(many=True)
    notes = NoteSerializer(many=True)

    class Meta:
        model = Call
        fields = [
            "id", "external_id", "agent", "version", "purpose", "channel", "direction", "to", "data",
            "campaign", "contact", "attempt", "created_at", "started_at", "ended_at", "status", "step",
            "language", "outcome", "opted_out", "transferred_to", "collected_fields", "lowest_confidence",
            "input_tokens", "output_tokens", "recording_url", "transcript", "decisions", "tool_calls",
            "notes", "answers", "summary", "analysis", "cost", "updated_at", "takeover", "ended_by",
        ]  # fmt: skip

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), "from": TextOrNull(source="from_number")}

    @extend_schema_field(OpenApiTypes.OBJECT)
    def get_answers(self, call: Call) -> dict[str, Any]:
        return answers_of(call)

    @extend_schema_field({"type": "object", "additionalProperties": {}, "nullable": True})
    def get_analysis(self, call: Call) -> dict[str, Any] | None:
        return call.analysis.found if hasattr(call, "analysis") and call.analysis.is_made else None

    def get_recording_url(self, call: Call) -> str | None:
        # By the setting too, because `call.ended` goes out a moment before the file is closed.
        recorded = call.channel != Call.Channel.CHAT and call.started_at and call.version.flow.settings.record
        if not (call.recording or recorded):
            return None
        return site_url(self.context.get("request")) + reverse("call-recording", args=[call.pk])


def site_url(request: HttpRequest | None) -> str:
    if request and not settings.CALLPATH_PUBLIC_URL:
        return f"{request.scheme}://{request.get_host()}"
    return public_url()


def with_timeline(calls: QuerySet[Call]) -> QuerySet[Call]:
    return calls.select_related("analysis", "takeover").prefetch_related(
        "version", "transcript", "decisions", "tool_calls", "notes"
    )
