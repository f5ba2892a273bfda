"""What clients send to the calls API, and the answers that aren't a call."""

from typing import Any

from rest_framework import serializers

from calls.lifecycle.serializers import CallSerializer, ObjectField
from calls.live import tokens
from calls.models import Call, Takeover
from flows.models import Agent
from flows.spec.limits import TURN_CHARACTERS
from flows.web.api.base import WorkspaceRelatedField
from flows.web.api.fields import PhoneField

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class CallDataField(ObjectField):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise serializers.ValidationError("This must be a JSON object.")
        return data


class NewCallSerializer(serializers.Serializer):
    agent = WorkspaceRelatedField(queryset=Agent.objects.all())
    channel = serializers.ChoiceField(Call.Channel.choices)
    to = PhoneField(source="to_number", allow_blank=True, **OPTIONAL)
    direction = serializers.ChoiceField(
        Call.Direction.choices,
        help_text="Whether the person is `from` (inbound) or `to` (outbound). A chat or a browser call "
        "with both numbers needs it, unless just one of them is the workspace's.",
        **OPTIONAL,
    )
    data = CallDataField(**OPTIONAL)  # type: ignore[assignment]
    external_id = serializers.CharField(max_length=255, allow_blank=True, **OPTIONAL)
    ignore_hours = serializers.BooleanField(
        help_text="Ring this one phone call outside the calling hours. It goes in the audit log.", **OPTIONAL
    )

    def get_fields(self) -> dict[str, Any]:
        return {
            **super().get_fields(),
            "from": PhoneField(source="from_number", allow_blank=True, **OPTIONAL),
        }

    def validate_agent(self, agent: Agent) -> Agent:
        if agent.published is None:
            raise serializers.ValidationError("This agent has no published version. Publish it first.")
        return agent

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given["channel"] == Call.Channel.PHONE:
            if not given.get("to_number"):
                raise serializers.ValidationError({"to": "A phone call needs a number to ring."})
            if given.pop("direction", None) == Call.Direction.INBOUND:
                raise serializers.ValidationError({"direction": "A phone call that you start is outbound."})
        return {name: value for name, value in given.items() if value}


class OwnCallSerializer(CallSerializer):
    socket_url = serializers.SerializerMethodField()

    class Meta(CallSerializer.Meta):
        fields = [*CallSerializer.Meta.fields, "socket_url"]

    def get_socket_url(self, call: Call) -> str | None:
        may_speak = self.context["request"].auth.allows("calls", write=True)
        if call.has_ended or call.channel == Call.Channel.PHONE or not may_speak:
            return None
        return tokens.socket_url(call, self.context["request"])


class MessageSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=TURN_CHARACTERS)


class WithPersonSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Takeover.Status.choices)
    name = serializers.CharField(allow_null=True)


class RepliesSerializer(serializers.Serializer):
    takeover = WithPersonSerializer(
        required=False, help_text="While the chat waits for a person, or has one."
    )
    said = serializers.ListField(child=serializers.CharField())
    step = serializers.CharField()
    outcome = serializers.CharField(allow_null=True)


class EventSerializer(serializers.Serializer):
    event = serializers.CharField(max_length=128)
    data = CallDataField(**OPTIONAL)  # type: ignore[assignment]


class ReceiptSerializer(serializers.Serializer):
    result = serializers.ChoiceField(["moved", "stored", "pending", "duplicate"])
    step = serializers.CharField()
