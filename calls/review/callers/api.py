from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from calls.review.callers import described, rounds
from calls.review.callers.described import Persona
from calls.review.models import CallerRound, CallerRun
from flows.models import Agent
from flows.web.api.base import WorkspaceViewSet
from flows.web.api.errors import Conflict


class CallersWantedSerializer(serializers.Serializer):
    caller = serializers.CharField(
        max_length=described.MOST_CHARACTERS, default="", help_text="With none, callers try every path."
    )
    goal = serializers.CharField(max_length=described.MOST_CHARACTERS, default="")
    count = serializers.IntegerField(
        min_value=1, max_value=described.MOST_CALLERS, default=described.USUAL_CALLERS
    )
    channel = serializers.RegexField("^(voice|chat)$", default="voice", help_text="`voice` or `chat`.")
    data = serializers.DictField(default=dict, help_text="What each call is sent.")  # type: ignore[assignment]

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if self.initial_data and not (given["caller"] and given["goal"]):
            raise ValidationError("Give both `caller` and `goal`, or send nothing to try every path.")
        return given


class CallerRunSerializer(serializers.ModelSerializer):
    result = serializers.CharField(help_text="`finished`, `stuck` or `not_played`.")

    class Meta:
        model = CallerRun
        fields = [
            "id",
            "number",
            "result",
            "why",
            "stuck_at",
            "outcome",
            "goal_met",
            "route",
            "paths",
            "test",
        ]


class CallerTranscriptSerializer(CallerRunSerializer):
    transcript = serializers.JSONField(source="story")
    scenario = serializers.JSONField(allow_null=True)

    class Meta(CallerRunSerializer.Meta):
        fields = [*CallerRunSerializer.Meta.fields, "transcript", "scenario"]


class CallerRoundSummarySerializer(serializers.ModelSerializer):
    revision = serializers.IntegerField(source="version.revision", help_text="Of the draft.")
    status = serializers.CharField(help_text="`running`, `done` or `stopped`.")
    persona = serializers.JSONField(allow_null=True)

    class Meta:
        model = CallerRound
        fields = ["id", "agent", "revision", "persona", "status", "why_stopped", "created_at", "finished_at"]
        fields += ["updated_at"]


class CallerRoundSerializer(CallerRoundSummarySerializer):
    report = serializers.DictField()
    runs = CallerRunSerializer(many=True, source="played")

    class Meta(CallerRoundSummarySerializer.Meta):
        fields = [*CallerRoundSummarySerializer.Meta.fields, "report", "runs"]

    def to_representation(self, round: Any) -> dict[str, Any]:
        round.report = rounds.summed(round)
        round.played = round.report.pop("runs")
        return super().to_representation(round)


@extend_schema_view(
    list=extend_schema(summary="List rounds of test callers"),
    retrieve=extend_schema(summary="Read the report of a round of test callers"),
)
class CallerRoundViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, WorkspaceViewSet):
    queryset = CallerRound.objects.select_related("version").defer("version__document")
    filterset_fields = ["agent"]

    def get_serializer_class(self) -> Any:
        return CallerRoundSummarySerializer if self.action == "list" else CallerRoundSerializer

    @extend_schema(summary="Stop test callers", request=None)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, pk: str) -> Response:
        rounds.stop(CallerRound.objects.filter(pk=self.get_object().pk), "They were stopped through the API.")
        return Response(CallerRoundSerializer(self.get_object()).data)


@extend_schema_view(retrieve=extend_schema(summary="Read a test caller's transcript"))
class CallerRunViewSet(mixins.RetrieveModelMixin, WorkspaceViewSet):
    queryset = CallerRun.objects.all()
    serializer_class = CallerTranscriptSerializer
    workspace_field = "round__workspace"

    @extend_schema(summary="Save a test caller as a test", request=None)
    @action(detail=True, methods=["post"])
    def test(self, request: Request, pk: str) -> Response:
        if not rounds.save_as_test(self.get_object())[0]:
            raise Conflict(rounds.NO_TEST)
        return Response(CallerTranscriptSerializer(self.get_object()).data)


class AgentCallersViewSet(WorkspaceViewSet):
    queryset = Agent.objects.all()
    serializer_class = CallersWantedSerializer

    @extend_schema(
        summary="Play test callers against the draft",
        request=CallersWantedSerializer,
        responses={202: CallerRoundSerializer},
    )
    @action(detail=True, methods=["post"])
    def callers(self, request: Request, pk: str) -> Response:
        agent, wanted = self.get_object(), self.validated(CallersWantedSerializer)
        count = wanted.pop("count")
        try:
            made = rounds.start(agent, Persona(**wanted) if wanted["caller"] else None, count)
        except rounds.AlreadyRunning as error:
            raise Conflict(str(error)) from None
        except rounds.CannotStart as error:
            raise ValidationError(str(error)) from None
        return Response(CallerRoundSerializer(made).data, 202)
