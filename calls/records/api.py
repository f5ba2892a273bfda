from typing import Any

from rest_framework import mixins, serializers
from rest_framework.routers import SimpleRouter

from calls.api.bodies import PhoneField
from calls.records.erasing import Person, StillOnACall
from calls.records.models import AuditEntry, Erasure
from flows.api.base import Conflict, WorkspaceViewSet


class AuditEntrySerializer(serializers.ModelSerializer):
    class Meta:
        model = AuditEntry
        fields = ["id", "created_at", "actor", "address", "action", "kind", "subject", "subject_id", "detail"]


class AuditViewSet(mixins.ListModelMixin, WorkspaceViewSet):
    """Who changed, published, exported, erased or listened to what."""

    queryset = AuditEntry.objects.all()
    serializer_class = AuditEntrySerializer
    filterset_fields = ["action", "actor", "subject_id"]


class ErasureSerializer(serializers.ModelSerializer):
    phone = PhoneField(write_only=True, default="")
    external_id = serializers.CharField(write_only=True, max_length=255, default="")

    schema_rules = {"anyOf": [{"required": ["phone"]}, {"required": ["external_id"]}]}

    class Meta:
        model = Erasure
        fields = ["id", "phone", "external_id", "reference", "calls", "contacts", "created_at"]

    def create(self, given: dict[str, Any]) -> Erasure:
        if not (given["phone"] or given["external_id"]):
            raise serializers.ValidationError({"detail": "Give a phone or an external_id."})
        person = Person(given["workspace"].pk, given["phone"], given["external_id"])
        try:
            return person.erase(given.get("reference", ""))
        except StillOnACall as error:
            raise Conflict(str(error)) from None


class ErasureViewSet(mixins.CreateModelMixin, mixins.ListModelMixin, WorkspaceViewSet):
    """Erase one person for good. Their do-not-call entry stays."""

    queryset = Erasure.objects.all()
    serializer_class = ErasureSerializer


router = SimpleRouter()
router.register("audit", AuditViewSet, "audit")
router.register("erasures", ErasureViewSet)
