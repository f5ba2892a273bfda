"""The inbox, for another help desk."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from calls.lifecycle.serializers import CallSerializer, TakeoverSerializer, with_timeline
from calls.models import Call, InboxRule, Takeover
from calls.takeovers import acts
from flows.engine.inputs import StaffActed
from flows.spec.limits import TURN_CHARACTERS
from flows.web.api.base import WorkspaceViewSet
from flows.web.api.errors import ErrorSerializer


class PersonSerializer(serializers.Serializer):
    name = serializers.CharField(
        max_length=100,
        help_text="Shown to the customer. Only the key and name that claimed a chat can act on it.",
    )


class StaffMessageSerializer(PersonSerializer):
    text = serializers.CharField(max_length=TURN_CHARACTERS)


class HandBackSerializer(PersonSerializer):
    step = serializers.CharField(max_length=128, help_text="The id of the step that the agent goes on from.")


class InboxRuleSerializer(serializers.ModelSerializer):
    class Meta:
        model = InboxRule
        fields = ["taken_by", "wait_seconds"]


ANSWERS = {200: CallSerializer, 409: ErrorSerializer}


class TakeoverViewSet(mixins.ListModelMixin, WorkspaceViewSet):
    """The chats that wait for a person, or that a person has. Each goes by its call's id."""

    queryset = Call.objects.all()
    serializer_class = TakeoverSerializer

    @property
    def filterset_fields(self) -> list[str]:
        return ["status"] if self.action == "list" else []

    def get_queryset(self) -> QuerySet[Any]:
        if self.action == "list":
            self.queryset = Takeover.objects.all()  # type: ignore[assignment]
        return super().get_queryset()

    @extend_schema(request=PersonSerializer, responses=ANSWERS)
    @action(["post"], detail=True)
    def claim(self, request: Request, pk: str) -> Response:
        """Take a chat that waits, or one that the agent has. Of two who try, one gets 409."""
        return self._act("claim", PersonSerializer)

    @extend_schema(request=StaffMessageSerializer, responses=ANSWERS)
    @action(["post"], detail=True)
    def messages(self, request: Request, pk: str) -> Response:
        """Write to the customer."""
        return self._act("write", StaffMessageSerializer)

    @extend_schema(request=PersonSerializer, responses=ANSWERS)
    @action(["post"], detail=True)
    def leave(self, request: Request, pk: str) -> Response:
        """Put the chat back in the inbox, for somebody else."""
        return self._act("leave", PersonSerializer)

    @extend_schema(request=PersonSerializer, responses=ANSWERS)
    @action(["post"], detail=True)
    def close(self, request: Request, pk: str) -> Response:
        """End the chat, as `taken_over`."""
        return self._act("close", PersonSerializer)

    @extend_schema(request=HandBackSerializer, responses=ANSWERS)
    @action(["post"], detail=True, url_path="hand-back")
    def hand_back(self, request: Request, pk: str) -> Response:
        """Give the chat back to the agent, at a step."""
        return self._act("hand_back", HandBackSerializer)

    @extend_schema(request=InboxRuleSerializer, responses=InboxRuleSerializer)
    @action(["get", "patch"], detail=False, url_path="settings", url_name="settings")
    def rule(self, request: Request) -> Response:
        """Who takes the workspace's chats over, and how long one waits."""
        rule = InboxRule.of(self.workspace.pk)
        if request.method == "PATCH":
            changes = self.validated(InboxRuleSerializer)
            rule = InboxRule.objects.update_or_create(workspace=self.workspace, defaults=changes)[0]
        return Response(InboxRuleSerializer(rule).data)

    def _act(self, what: Any, body: type[PersonSerializer]) -> Response:
        call, given = self.get_object(), self.validated(body)
        holder = f"key {self.request.auth.pk} {given['name']}"
        try:
            acts.act(call, StaffActed(action=what, holder=holder, **given))
        except acts.CannotGoBack as refusal:
            raise ValidationError({"step": str(refusal)}) from None
        now = with_timeline(Call.objects.all()).get(pk=call.pk)
        return Response(CallSerializer(now, context=self.get_serializer_context()).data)


router = SimpleRouter()
router.register("takeovers", TakeoverViewSet, basename="takeover")
