from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from calls.campaigns.imports.intake import receive
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Campaign
from calls.uploads import rejected
from calls.uploads.base import Unreadable
from calls.uploads.fields import RegionField
from flows.web.api.base import WorkspaceViewSet


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="CSV, XLSX, XLS or ODS.")
    region = RegionField(required=False, help_text="For national numbers. The campaign's when absent.")
    sheet = serializers.CharField(required=False, help_text="When more than one holds contacts.")
    column = serializers.CharField(
        required=False, help_text="The phone columns to try in order, with commas between."
    )


class RejectedRowSerializer(serializers.Serializer):
    row = serializers.IntegerField()
    reason = serializers.CharField()


class ImportSerializer(serializers.ModelSerializer):
    status = serializers.CharField(
        help_text="reading, added or failed; in the admin also preview or discarded."
    )
    counts = serializers.DictField(
        child=serializers.IntegerField(), help_text="Rows: ready, repeated, barred, invalid and lacking."
    )
    rejected = RejectedRowSerializer(
        source="first_rejected", many=True, help_text="The first few of each kind. `rejected/` has them all."
    )

    class Meta:
        model = ContactImport
        fields = ["id", "campaign", "name", "status", "percent", "counts", "rejected", "error", "created_at"]
        fields += ["updated_at"]


def upload(request: Request, campaign: Campaign) -> Response:
    """A file for `campaigns/{id}/contacts/`. Raises Refused."""
    given = UploadSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    try:
        made = receive(campaign, needs_confirming=False, **given.validated_data)
    except Unreadable as error:
        return Response({"detail": str(error)}, 400)
    if made.status == made.Status.FAILED:
        made.batch.delete()
        return Response({"detail": made.error}, 400)
    return Response(ImportSerializer(made).data, 201 if made.status == made.Status.ADDED else 202)


class ImportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, WorkspaceViewSet):
    """Contact files that were sent to campaigns, and how far each has come."""

    queryset = ContactImport.objects.all()
    serializer_class = ImportSerializer
    filterset_fields = ["campaign"]
    workspace_field = "campaign__workspace"

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force or self.action == "rejected")

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(["get"], detail=True)
    def rejected(self, request: Request, pk: str) -> HttpResponseBase:
        """Every row that won't be called, with its reason."""
        return rejected.download(request._request, self.get_object())


router = SimpleRouter()
router.register("imports", ImportViewSet)
