from typing import Any

import django_filters
from django.db import transaction
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from flows.base.wiring import wired
from flows.models import Agent, TestsFail, Version
from flows.models.older_copies import older_copies
from flows.spec import CheckReport, Flow, check, limits
from flows.web.api.base import WorkspaceViewSet
from flows.web.api.filters import SINCE, only_changed

ANY_OBJECT = {"type": "object", "additionalProperties": {}}


class HopSerializer(serializers.Serializer):
    step = serializers.CharField()
    path = serializers.CharField(allow_null=True, help_text="The path that the call leaves the step by.")
    path_index = serializers.IntegerField(allow_null=True)
    is_global = serializers.BooleanField()
    words = serializers.CharField(allow_blank=True, help_text="What happens on the step.")


class FindingSerializer(serializers.Serializer):
    step = serializers.CharField(allow_null=True)
    path = serializers.CharField(allow_null=True)
    path_index = serializers.IntegerField(allow_null=True)
    message = serializers.CharField()
    route = HopSerializer(source="hops", many=True, allow_null=True, help_text="A shortest way to meet it.")


class RefusalSerializer(serializers.Serializer):
    detail = serializers.CharField()
    errors = FindingSerializer(many=True)  # type: ignore[assignment]


class FlowField(serializers.JSONField):
    # Null too is left to Check, which says what is wrong in `errors`.
    schema_rules = {
        "type": "object",
        "nullable": False,
        "required": ["format", "name", "steps"],
        "properties": {
            "format": {"type": "integer", "enum": [1]},
            "name": {"type": "string", "minLength": 1, "maxLength": 200},
            "steps": {"type": "array", "minItems": 1, "maxItems": limits.STEPS, "items": ANY_OBJECT},
        },
        "additionalProperties": {},
        "example": {"format": 1, "name": "Hello", "steps": [{"id": "bye", "kind": "end", "line": "Bye."}]},
    }


class DraftSerializer(serializers.Serializer):
    flow = FlowField(allow_null=True, help_text="It must pass Check. `agents/flow-schema/` has every key.")
    revision = serializers.IntegerField(
        required=False, allow_null=True, help_text="The revision that you edited. A stale one gets 409."
    )


class AgentSerializer(serializers.ModelSerializer):
    flow = serializers.JSONField(read_only=True)
    warnings = FindingSerializer(many=True, read_only=True)
    published_version = serializers.IntegerField(source="published.number", read_only=True, allow_null=True)

    class Meta:
        model = Agent
        fields = [
            "id",
            "name",
            "slug",
            "revision",
            "published_version",
            "flow",
            "warnings",
            "created_at",
            "updated_at",
        ]

    def to_representation(self, agent: Any) -> dict[str, Any]:
        report: CheckReport | None = self.context.get("report")
        agent.flow = report.document if report else agent.document()
        agent.warnings = (report or agent.check_flow(agent.flow)).warnings
        return super().to_representation(agent)


class VersionSerializer(serializers.ModelSerializer):
    version = serializers.IntegerField(source="number", read_only=True, help_text="The same as `number`.")
    flow = serializers.JSONField(source="document", read_only=True)

    class Meta:
        model = Version
        fields = ["id", "agent", "number", "version", "revision", "note", "flow", "created_at"]
        read_only_fields = fields


class OlderCopySerializer(serializers.Serializer):
    id = serializers.UUIDField(source="agent.id")
    name = serializers.CharField(source="agent.name")
    slug = serializers.CharField(source="agent.slug")
    version = serializers.IntegerField(allow_null=True, help_text="The version of this part that it holds.")


class PublishedSerializer(VersionSerializer):
    warnings = FindingSerializer(many=True, read_only=True)
    older_copies = OlderCopySerializer(
        many=True, read_only=True, help_text="The agents that hold an older copy of this one as a part."
    )

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "warnings", "older_copies"]


class PublishSerializer(serializers.Serializer):
    note = serializers.CharField(max_length=500, allow_blank=True, default="")
    version = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=0,
        max_value=10**9,
        help_text="Go back to this version, and leave the draft as it is.",
    )
    override = serializers.BooleanField(default=False, help_text="Publish though a test fails. It is logged.")


class FailingTestSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField(source="scenario.name")
    failures = serializers.ListField(child=serializers.CharField())


class TestsFailSerializer(serializers.Serializer):
    detail = serializers.CharField()
    tests = FailingTestSerializer(many=True)


class AgentFilter(django_filters.FilterSet):
    name = django_filters.CharFilter(lookup_expr="icontains")
    slug = django_filters.CharFilter()
    published = django_filters.BooleanFilter(lookup_expr="isnull", exclude=True)


@extend_schema_view(
    list=extend_schema(summary="List agents"),
    retrieve=extend_schema(summary="Read an agent's draft"),
    destroy=extend_schema(summary="Delete an agent that nothing depends on"),
)
class AgentViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, WorkspaceViewSet
):
    queryset = Agent.objects.select_related("published").defer("published__document")
    serializer_class = AgentSerializer
    filterset_class = AgentFilter

    @extend_schema(
        summary="Create an agent",
        request=DraftSerializer,
        responses={201: AgentSerializer, 400: RefusalSerializer},
    )
    def create(self, request: Request) -> Response:
        flow = self.validated(DraftSerializer)["flow"]
        agent = Agent(workspace=self.workspace)
        return Response(AgentSerializer(agent, context={"report": agent.save_flow(flow)}).data, 201)

    @extend_schema(
        summary="Replace the draft",
        request=DraftSerializer,
        responses={200: AgentSerializer, 400: RefusalSerializer},
    )
    def update(self, request: Request, pk: str) -> Response:
        agent, given = self.get_object(), self.validated(DraftSerializer)
        with transaction.atomic():
            if given.get("revision") is None:
                agent.snapshot()  # It may hold a colleague's edits, which the client never saw.
            report = agent.save_flow(given["flow"], given.get("revision"))
        return Response(AgentSerializer(agent, context={"report": report}).data)

    @extend_schema(
        summary="Freeze the draft for new calls, or go back to a version",
        request=PublishSerializer,
        responses={201: PublishedSerializer, 409: TestsFailSerializer},
    )
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: str) -> Response:
        agent, given = self.get_object(), self.validated(PublishSerializer)
        key: Any = request.auth
        try:
            if (number := given.get("version")) is None:
                version: Any = wired("publish")(agent, given["note"], override=given["override"], key=key)
            elif version := agent.published_versions().filter(number=number).first():
                agent.put_in_use(version)
            else:
                raise serializers.ValidationError({"version": [f"This agent has no version {number}."]})
        except TestsFail as error:
            detail = f'{error} To publish all the same, send {{"override": true}}.'
            return Response(TestsFailSerializer({"detail": detail, "tests": error.tests}).data, 409)
        version.warnings = [*check(version.document).warnings, *agent.install_warnings(version.flow)]
        version.older_copies = older_copies(agent, version.number)
        return Response(PublishedSerializer(version).data, 201)

    @extend_schema(
        summary="List published versions",
        responses=VersionSerializer(many=True),
        parameters=[SINCE],
        filters=False,
    )
    @action(detail=True)
    def versions(self, request: Request, pk: str) -> Response:
        page = self.paginate_queryset(
            only_changed(self.get_object().published_versions(), request, "created_at")
        )
        return self.get_paginated_response(VersionSerializer(page, many=True).data)

    @extend_schema(
        summary="Read a version",
        responses=VersionSerializer,
        parameters=[OpenApiParameter("number", {"type": "integer", "minimum": 0}, OpenApiParameter.PATH)],
    )
    @action(detail=True, url_path=r"versions/(?P<number>[0-9]{1,9})")
    def version(self, request: Request, pk: str, number: str) -> Response:
        found = get_object_or_404(self.get_object().published_versions(), number=number)
        return Response(VersionSerializer(found).data)

    @extend_schema(summary="The flow format as a JSON Schema, for editors", responses={200: dict})
    @action(detail=False, url_path="flow-schema", filter_backends=[], pagination_class=None)
    def flow_schema(self, request: Request) -> Response:
        return Response(Flow.model_json_schema())


router = SimpleRouter()
router.register("agents", AgentViewSet)
