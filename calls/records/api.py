from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from calls.lifecycle.people import WhoIsIt
from calls.models import Call
from calls.records.erasures import ToErase
from calls.records.models import AuditEntry, Erasure
from flows.web.api.base import WorkspaceRelatedField, WorkspaceViewSet
from flows.web.api.fields import PhoneField

LEFT = "Calls that may be theirs, and stay. Erase each by `call` if it should go."


class AuditEntrySerializer(serializers.ModelSerializer):
    class Meta:
        model = AuditEntry
        fields = ["id", "created_at", "actor", "address", "action", "kind", "subject", "subject_id", "detail"]


class AuditViewSet(mixins.ListModelMixin, WorkspaceViewSet):
    """Who changed, published, exported, erased or listened to what."""

    queryset = AuditEntry.objects.all()
    serializer_class = AuditEntrySerializer
    changed_at = "created_at"
    filterset_fields = ["action", "actor", "subject_id"]


class ErasureSerializer(serializers.ModelSerializer):
    class Meta:
        model = Erasure
        fields = ["id", "reference", "calls", "contacts", "created_at"]


class NewErasureSerializer(serializers.ModelSerializer):
    phone = PhoneField(default="")
    external_id = serializers.CharField(max_length=255, default="")
    call = WorkspaceRelatedField(
        queryset=Call.objects.all(), required=False, help_text="Only this call goes."
    )
    dry_run = serializers.BooleanField(default=False, help_text="Say what would go, and erase nothing.")

    class Meta:
        model = Erasure
        fields = ["phone", "external_id", "call", "reference", "dry_run"]


class ErasedSerializer(ErasureSerializer):
    left = serializers.ListField(child=serializers.UUIDField(), help_text=LEFT)

    class Meta(ErasureSerializer.Meta):
        fields = [*ErasureSerializer.Meta.fields, "left"]


class DryRunSerializer(serializers.Serializer):
    dry_run = serializers.BooleanField()
    calls = serializers.IntegerField()
    contacts = serializers.IntegerField()
    examples = serializers.IntegerField(help_text="Path examples in their words.")
    under_way = serializers.IntegerField(help_text="Calls that must end first.")
    left = serializers.ListField(child=serializers.UUIDField(), help_text=LEFT)


class ErasureViewSet(mixins.ListModelMixin, WorkspaceViewSet):
    queryset = Erasure.objects.defer("plan")
    serializer_class = ErasureSerializer
    changed_at = "created_at"

    @extend_schema(request=NewErasureSerializer, responses={200: DryRunSerializer, 201: ErasedSerializer})
    def create(self, request: Request) -> Response:
        """Erase one person, or one call, for good. Their do-not-call entry stays."""
        given = self.validated(NewErasureSerializer)
        try:
            found = ToErase.of(self.workspace.pk, given["phone"], given["external_id"], given.get("call"))
            left = {"left": sorted(map(str, found.left))}
            if given["dry_run"]:
                counts = {"calls": len(found.calls), "contacts": len(found.contacts)}
                counts |= {"examples": found.examples(), "under_way": len(found.open_calls())}
                return Response({"dry_run": True, **counts, **left})
            return Response({**ErasureSerializer(found.erase(given.get("reference", ""))).data, **left}, 201)
        except WhoIsIt as error:
            raise serializers.ValidationError(str(error)) from None


router = SimpleRouter()
router.register("audit", AuditViewSet, "audit")
router.register("erasures", ErasureViewSet)
