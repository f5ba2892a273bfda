from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from calls.do_not_call import entries
from calls.models import DoNotCall
from calls.uploads.fields import RegionField
from flows.web.api.base import WorkspaceViewSet


class DoNotCallSerializer(serializers.ModelSerializer):
    region = RegionField(
        write_only=True, required=False, allow_blank=True, allow_null=True, help_text="For a national number."
    )
    source = serializers.CharField(read_only=True, help_text="call, api, staff or import.")  # type: ignore[assignment]

    class Meta:
        model = DoNotCall
        fields = ["id", "phone", "region", "source", "note", "call", "created_at"]
        read_only_fields = ["call"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return attrs | {"phone": _number(attrs["phone"], attrs.get("region"))}


class RemovalSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=255, help_text="Why they may be rung again. It is kept.")


def _number(text: str, region: str | None = None) -> str:
    try:
        return entries.number(text, region)
    except ValueError as error:
        raise serializers.ValidationError({"phone": [str(error)]}) from None


class DoNotCallFilter(filters.FilterSet):
    phone = filters.CharFilter(method="with_phone", help_text="With its country code.")
    source = filters.ChoiceFilter(choices=DoNotCall.Source.choices)

    def with_phone(self, rows: QuerySet[DoNotCall], name: str, text: str) -> QuerySet[DoNotCall]:
        # A plus that wasn't escaped arrives as a space.
        return rows.filter(phone=_number(f"+{text.lstrip('+')}"))


class DoNotCallViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, WorkspaceViewSet):
    """Numbers that this workspace never rings."""

    queryset = DoNotCall.objects.all()
    serializer_class = DoNotCallSerializer
    filterset_class = DoNotCallFilter
    changed_at = "created_at"
    ordering = "-pk"
    lookup_value_regex = "[0-9]{1,18}"

    @extend_schema(responses={200: DoNotCallSerializer, 201: DoNotCallSerializer})
    def create(self, request: Request) -> Response:
        """Bars a number. One that is on the list already answers 200, with its first entry."""
        given = self.validated(DoNotCallSerializer)
        phone, note = given["phone"], given.get("note", "")
        entry, is_new = entries.add(self.workspace.pk, phone, DoNotCall.Source.API, note)
        return Response(DoNotCallSerializer(entry).data, 201 if is_new else 200)

    @extend_schema(parameters=[RemovalSerializer])
    def destroy(self, request: Request, pk: str) -> Response:
        """Lets the number be rung again. The removal is logged, with its reason."""
        entry, given = self.get_object(), self.validated(RemovalSerializer, request.query_params)
        key: Any = request.auth
        entries.remove(entry, f"API key {key.name}", given["reason"])
        return Response(status=204)


router = SimpleRouter()
router.register("do-not-call", DoNotCallViewSet)
