from typing import Any

import django_filters
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from calls.lifecycle.serializers import TextOrNull
from calls.models import Call, Decision
from calls.review import corrections, replays
from calls.review.callers.api import AgentCallersViewSet, CallerRoundViewSet, CallerRunViewSet
from calls.review.models import Replay, ReplayedCall, Review
from flows.models import Agent
from flows.web.api.base import WorkspaceViewSet


class VerdictSerializer(serializers.Serializer):
    to = serializers.CharField(allow_null=True, help_text="Where the call should have gone; null is a stay.")
    example = serializers.BooleanField(default=False, help_text="Add the words to that path's `examples`.")


class ReviewSerializer(serializers.ModelSerializer):
    to = TextOrNull()

    class Meta:
        model = Review
        fields = ["decision", "call", "agent", "why", "sampled", "confidence", "reviewed_at", "to", "right"]
        fields += ["updated_at"]


class ReviewedSerializer(serializers.Serializer):
    decision = serializers.IntegerField()
    to = serializers.CharField(allow_null=True)
    right = serializers.BooleanField()
    test = serializers.UUIDField(allow_null=True, help_text="The test that a correction became.")
    example_added = serializers.BooleanField()
    notes = serializers.ListField(child=serializers.CharField(), help_text="Why there is no test or example.")


class DecisionViewSet(WorkspaceViewSet):
    queryset = Decision.objects.all()
    serializer_class = VerdictSerializer
    workspace_field = "call__workspace"
    lookup_value_regex = "[0-9]{1,18}"

    @extend_schema(
        summary="Confirm or correct a decision", request=VerdictSerializer, responses=ReviewedSerializer
    )
    @action(detail=True, methods=["post"])
    def review(self, request: Request, pk: str) -> Response:
        decision, given = self.get_object(), self.validated(VerdictSerializer)
        key: Any = request.auth
        may_edit = key.allows("agents", write=True)
        if given["example"] and not may_edit:
            raise PermissionDenied(
                "An example edits the draft, so it needs a key with the scope agents:write."
            )
        try:
            done = corrections.record(decision, given["to"], as_example=given["example"], may_edit=may_edit)
        except corrections.NoSuchStep as error:
            raise serializers.ValidationError({"to": [str(error)]}) from None
        answer = {
            "decision": decision.pk,
            "to": done.review.to or None,
            "right": done.review.right,
            "test": done.test and done.test.pk,
            "example_added": done.example_added,
            "notes": [note for note in (done.no_test, done.no_example, done.example_left) if note],
        }
        return Response(ReviewedSerializer(answer).data)


class ReviewFilter(django_filters.FilterSet):
    agent = django_filters.UUIDFilter()
    call = django_filters.UUIDFilter()
    waiting = django_filters.BooleanFilter("reviewed_at", "isnull")
    purpose = django_filters.ChoiceFilter(choices=Call.Purpose.choices)
    why = django_filters.ChoiceFilter(choices=Review.Why.choices)
    sampled = django_filters.BooleanFilter()


@extend_schema_view(list=extend_schema(summary="List the review queue, and past reviews"))
class ReviewViewSet(mixins.ListModelMixin, WorkspaceViewSet):
    queryset = Review.objects.all()
    serializer_class = ReviewSerializer
    filterset_class = ReviewFilter


class ReplayWantedSerializer(serializers.Serializer):
    limit = serializers.IntegerField(
        min_value=1,
        max_value=replays.MOST_CALLS,
        default=replays.USUAL_CALLS,
        help_text="The latest so many.",
    )
    since = serializers.DateTimeField(allow_null=True, default=None)
    playground = serializers.BooleanField(default=False, help_text="Replay playground calls too.")


class WentSerializer(serializers.Serializer):
    to = serializers.CharField(allow_null=True)
    by = serializers.CharField(allow_null=True)
    reason = serializers.CharField()
    outcome = serializers.CharField(allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        return {"from": serializers.CharField(), **super().get_fields()}


class ChangedSerializer(serializers.Serializer):
    call = serializers.UUIDField(source="call_id")
    turn = serializers.IntegerField(help_text="The caller's turns count from 1; 0 is before the first.")
    words = serializers.CharField()
    was = WentSerializer()
    now = WentSerializer()


class SkippedSerializer(serializers.Serializer):
    call = serializers.UUIDField(source="call_id")
    reason = serializers.CharField()


class ReplaySummarySerializer(serializers.ModelSerializer):
    revision = serializers.IntegerField(source="version.revision", help_text="Of the draft.")
    status = serializers.CharField(help_text="`running` or `done`.")

    class Meta:
        model = Replay
        fields = ["id", "agent", "revision", "status", "created_at", "updated_at", "finished_at"]


class ReplaySerializer(ReplaySummarySerializer):
    calls = serializers.IntegerField(help_text="How many it covers, the skipped ones too.")
    done = serializers.IntegerField(help_text="How many of them it has been through.")
    model_requests = serializers.IntegerField(help_text="Model answers that couldn't be reused.")
    changed = ChangedSerializer(many=True)
    skipped = SkippedSerializer(many=True)

    class Meta(ReplaySummarySerializer.Meta):
        fields = [
            *ReplaySummarySerializer.Meta.fields,
            "calls",
            "done",
            "model_requests",
            "changed",
            "skipped",
        ]

    def to_representation(self, replay: Any) -> dict[str, Any]:
        vars(replay).update(replay.tally())
        replay.changed = replay.rows.filter(result=ReplayedCall.Result.CHANGED)
        replay.skipped = replay.rows.filter(result=ReplayedCall.Result.SKIPPED)
        return super().to_representation(replay)


@extend_schema_view(
    list=extend_schema(summary="List replays"), retrieve=extend_schema(summary="Read a replay's results")
)
class ReplayViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, WorkspaceViewSet):
    queryset = Replay.objects.select_related("version").defer("version__document")
    filterset_fields = ["agent", "status"]

    def get_serializer_class(self) -> Any:
        return ReplaySummarySerializer if self.action == "list" else ReplaySerializer


class AgentReplayViewSet(WorkspaceViewSet):
    queryset = Agent.objects.all()
    serializer_class = ReplayWantedSerializer

    @extend_schema(
        summary="Replay past calls against the draft",
        request=ReplayWantedSerializer,
        responses={202: ReplaySerializer},
    )
    @action(detail=True, methods=["post"])
    def replay(self, request: Request, pk: str) -> Response:
        agent, wanted = self.get_object(), self.validated(ReplayWantedSerializer)
        return Response(ReplaySerializer(replays.start(agent, **wanted)).data, 202)


router = SimpleRouter()
router.register("agents", AgentReplayViewSet, basename="agent")
router.register("agents", AgentCallersViewSet, basename="agent-test")
router.register("callers", CallerRoundViewSet)
router.register("caller-runs", CallerRunViewSet)
router.register("decisions", DecisionViewSet)
router.register("replays", ReplayViewSet)
router.register("reviews", ReviewViewSet)
