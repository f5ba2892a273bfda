from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from rest_framework import serializers, viewsets
from rest_framework.routers import SimpleRouter

from flows.web.api.base import WorkspaceSerializer, WorkspaceViewSet
from flows.web.in_use import StaysWhileUsed
from integrations.models import Credential, validate_secret


class CredentialSerializer(WorkspaceSerializer):
    secret = serializers.CharField(
        write_only=True,
        required=False,
        validators=[validate_secret],
        help_text="A new one needs it. It is never shown.",
    )
    hosts = serializers.ListField(
        source="host_list", child=serializers.CharField(), min_length=1, help_text="Where it may be sent."
    )

    class Meta:
        model = Credential
        fields = ["id", "name", "kind", "header", "parameter", "username", "secret", "hosts", "updated_at"]

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        was = self.instance if isinstance(self.instance, Credential) else None
        row = (
            Credential.objects.get(pk=was.pk) if was else Credential(workspace=self.context["view"].workspace)
        )
        if "host_list" in given:
            given["hosts"] = ", ".join(given.pop("host_list"))
        vars(row).update(given)
        if was and row.host_list != was.host_list and "secret" not in given:
            raise serializers.ValidationError(
                {"secret": "Send it again, since you are changing where it goes."}
            )
        try:
            row.full_clean()
        except DjangoValidationError as error:
            faults = {key.replace("__all__", "name"): words for key, words in error.message_dict.items()}
            raise serializers.ValidationError(faults) from None
        return given


class CredentialViewSet(StaysWhileUsed, viewsets.ModelViewSet, WorkspaceViewSet):
    queryset = Credential.objects.defer("secret")
    serializer_class = CredentialSerializer
    filterset_fields = ["name"]
    lookup_value_regex = "[0-9]{1,18}"


router = SimpleRouter()
router.register("credentials", CredentialViewSet)
