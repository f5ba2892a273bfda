from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from flows.web.api.base import WorkspaceSerializer, WorkspaceViewSet
from flows.web.api.errors import Conflict
from flows.web.api.fields import PhoneField
from flows.web.api.filters import PhoneFilter
from integrations.telephony.driver import drivers, secret_names
from integrations.telephony.forms import check_move, checked_data, settings_form, try_settings
from integrations.telephony.models import Carrier, Number

KINDS = list(drivers())
LIMITS = ("max_concurrent", "calls_per_second")


def _kinds_settings() -> dict[str, serializers.Field]:
    """Every kind's, so that the schema lists them."""
    kinds: dict[str, list[str]] = {}
    for kind, driver in drivers().items():
        for name in driver.form.base_fields:
            kinds.setdefault(name, []).append(kind)
    secrets = {name for driver in drivers().values() for name in secret_names(driver.form)}
    optional: dict[str, Any] = {"required": False, "allow_blank": True, "allow_null": True}
    return {
        name: serializers.CharField(
            write_only=name in secrets, help_text=f"For {' and '.join(users)}.", **optional
        )
        for name, users in kinds.items()
    }


class CarrierSerializer(WorkspaceSerializer):
    kind = serializers.ChoiceField(
        KINDS, error_messages={"invalid_choice": f"The kinds are {', '.join(KINDS)}."}
    )

    not_always_shown = ("inbound_url", "status_url")

    class Meta:
        model = Carrier
        fields = ["id", "name", "kind", *LIMITS, "price_per_minute", "created_at", "updated_at"]
        extra_kwargs = {name: {"allow_null": True} for name in LIMITS}
        extra_kwargs["price_per_minute"] = {"coerce_to_string": False}

    def get_fields(self) -> dict[str, Any]:
        urls = {name: serializers.URLField(read_only=True) for name in self.not_always_shown}
        return {**super().get_fields(), **_kinds_settings(), **urls}

    def to_representation(self, carrier: Carrier) -> dict[str, Any]:
        own = {
            name: value
            for name, value in super().to_representation(carrier).items()
            if name in self.Meta.fields
        }
        return own | carrier.config_without_secrets | carrier.driver.addresses()

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        carrier = self.instance if isinstance(self.instance, Carrier) else Carrier(kind=given["kind"])
        if given.get("kind", carrier.kind) != carrier.kind:
            raise serializers.ValidationError({"kind": "A carrier keeps its kind. Add another one."})
        theirs = {name: given.pop(name) for name in _kinds_settings() if name in given}
        form = settings_form(carrier, carrier.config_without_secrets | theirs)
        foreign = [name for name, value in theirs.items() if value and name not in form.fields]
        errors = {name: [f"A {carrier.kind} carrier has no such setting."] for name in foreign}
        if errors := errors | {name: list(map(str, messages)) for name, messages in form.errors.items()}:
            raise serializers.ValidationError(errors)
        carrier.configure(**form.cleaned_data)
        defaults = {name: getattr(Carrier(), name) for name in LIMITS if given.get(name, 0) is None}
        return given | defaults | {"options": carrier.options, "secrets": carrier.secrets}


class CarrierTestSerializer(serializers.Serializer):
    ok = serializers.BooleanField()
    detail = serializers.CharField()


class NumberSerializer(WorkspaceSerializer):
    number = PhoneField()
    data = serializers.DictField(  # type: ignore[assignment]
        required=False, allow_null=True, help_text="The data of the calls that come in to it."
    )
    inbound_url = serializers.CharField(read_only=True, allow_null=True, help_text="Give it to the carrier.")

    class Meta:
        model = Number
        fields = [
            "id",
            "number",
            "carrier",
            "agent",
            "version",
            "data",
            "inbound_url",
            "created_at",
            "updated_at",
        ]

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        was = self.instance if isinstance(self.instance, Number) else Number()
        agent = given.get("agent", was.agent)
        # Another agent's version of that number would be another flow.
        given.setdefault("version", was.version if agent == was.agent else None)
        Number(agent=agent, version=given["version"]).clean()
        return given

    def validate_number(self, number: str) -> str:
        same = Number.objects.filter(workspace=self.context["view"].workspace, number=number)
        if any(other != self.instance for other in same):
            raise serializers.ValidationError("This number has been added already.")
        return number

    def validate_data(self, data: dict[str, Any] | None) -> dict[str, Any]:
        return checked_data(data or {})

    def validate_carrier(self, carrier: Carrier) -> Carrier:
        if isinstance(self.instance, Number):
            check_move(self.instance, carrier)
        return carrier


class CarrierViewSet(viewsets.ModelViewSet, WorkspaceViewSet):
    queryset = Carrier.objects.all()
    serializer_class = CarrierSerializer
    filterset_fields = ["kind"]

    def perform_destroy(self, instance: Carrier) -> None:
        if instance.is_in_use:
            raise Conflict("It can't be deleted while it has calls under way.")
        instance.delete()

    @extend_schema(request=None, responses=CarrierTestSerializer)
    @action(["post"], detail=True)
    def test(self, request: Request, pk: str) -> Response:
        """Tries the settings, and rings nobody."""
        ok, detail = try_settings(self.get_object())
        return Response({"ok": ok, "detail": detail})


class NumberFilter(filters.FilterSet):
    number = PhoneFilter()
    carrier = filters.UUIDFilter("carrier_id")
    agent = filters.UUIDFilter("agent_id")


class NumberViewSet(viewsets.ModelViewSet, WorkspaceViewSet):
    queryset = Number.objects.select_related("carrier")
    serializer_class = NumberSerializer
    filterset_class = NumberFilter


router = SimpleRouter()
router.register("carriers", CarrierViewSet)
router.register("numbers", NumberViewSet)
