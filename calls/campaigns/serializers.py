"""A campaign and a contact, as the API and webhooks give them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from calls.campaigns import goals, progress
from calls.campaigns.models import Arm, CallingRules, Campaign, Contact
from calls.campaigns.retries import NEVER_RETRIED
from calls.uploads.fields import RegionField
from flows.base.phones import e164
from flows.models import Agent, Version
from flows.spec.hours import Hours
from flows.spec.public_holidays import MOST_CLOSED
from flows.spec.values import WEEKDAYS
from flows.web.api.base import WorkspaceSerializer
from integrations.telephony.models import Number

LONGEST_DELAY = 90 * 24 * 3600
TEXT = {"type": "string"}
CLOCK = {"type": "string", "pattern": "^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)(:[0-5][0-9])?$"}
OUR_NUMBER = {"type": "string", "minLength": 1, "description": "A number of yours, or its id."}


def within_reason(moment: datetime) -> None:
    if not 1970 <= moment.year < 3000:
        raise serializers.ValidationError("Give a time in the years 1970 to 2999.")


def mixing(campaign: Campaign | None, numbers: Sequence[Number]) -> str | None:
    """A contact who was only rehearsed would pass for called, so a campaign is all real or all rehearsal."""
    kinds = {number.carrier.is_real for number in numbers}
    if len(kinds) > 1:
        return "Give real numbers or rehearsal numbers, not both."
    if campaign and campaign.is_real is not None and kinds - {campaign.is_real}:
        began, other = ("real", "rehearsal") if campaign.is_real else ("rehearsal", "real")
        return f"This campaign was started for {began} calls. Make a new one for {other} numbers."
    return None


def set_split(campaign: Campaign, weights: dict[Version, int]) -> None:
    campaign.arms.all().delete()
    # In one order, however they were given, so that saving again moves nobody to another side.
    for version in sorted(weights, key=lambda version: version.number or 0):
        Arm.objects.create(campaign=campaign, version=version, weight=weights[version])


def _hours(days: dict[str, Any]) -> dict[str, Any]:
    properties = {"start": CLOCK, "end": CLOCK, "days": {"type": "array", "minItems": 1, **days}}
    properties["holidays"] = {
        "type": "string",
        "nullable": True,
        "description": "Nobody is rung on the public holidays of this place, such as US or US-CA.",
    }
    properties["closed"] = {
        "type": "array",
        "nullable": True,
        "items": {"type": "string", "format": "date"},
        "maxItems": MOST_CLOSED,
        "description": "Other days on which nobody is rung.",
    }
    return {"type": "object", "properties": properties, "required": ["start", "end"]}


@extend_schema_field(_hours({"items": {"type": "string", "enum": list(WEEKDAYS)}}))
class HoursField(serializers.Field):
    schema_rules = _hours(
        {"nullable": True, "items": {"type": "string", "description": "A name, such as monday or mon."}}
    ) | {
        "additionalProperties": False,
        "example": {"start": "10:00", "end": "20:00", "days": ["monday"]},
    }

    def get_attribute(self, campaign: Campaign) -> Hours | None:
        return campaign.calling_hours

    def to_representation(self, hours: Hours) -> dict[str, Any]:
        return hours.document()

    def to_internal_value(self, given: Any) -> dict[str, Any]:
        try:
            return Hours.read(given).document()
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


@extend_schema_field({"type": "array", "items": TEXT})
class FromField(serializers.Field):
    schema_rules = {"type": "array", "items": OUR_NUMBER, "minItems": 1}

    def to_representation(self, numbers: Any) -> list[str]:
        return [number.number for number in numbers.all()]

    def to_internal_value(self, given: Any) -> list[Number]:
        given = [given] if isinstance(given, str) else given
        if not isinstance(given, list) or not given:
            raise serializers.ValidationError('Give at least one of your numbers, like ["+12025550123"].')
        own = Number.objects.filter(workspace=self.context["request"].auth.workspace)
        known = {key: number for number in own for key in (number.number, str(number.pk))}
        numbers = []
        for text in map(str, given):
            try:
                numbers.append(known.get(text) or known[e164(text)])
            except (KeyError, ValueError):
                raise serializers.ValidationError(f"{text[:40]} isn't one of your numbers.") from None
        if problem := mixing(self.parent.instance, numbers):
            raise serializers.ValidationError(problem)
        return numbers


class RetrySerializer(serializers.ModelSerializer):
    delays = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=LONGEST_DELAY),
        required=False,
        help_text="The outcomes that are retried, each with its wait in seconds.",
    )

    class Meta:
        model = Campaign
        fields = ["max_attempts", "delays", "max_callbacks"]

    def validate_delays(self, delays: dict[str, int]) -> dict[str, int]:
        if never := [outcome for outcome in delays if outcome in NEVER_RETRIED]:
            raise serializers.ValidationError(f"{never[0]} is never retried.")
        return delays


class ArmSerializer(serializers.Serializer):
    version = serializers.CharField(source="version_id", help_text="A published version's id or number.")
    weight = serializers.IntegerField(min_value=1, max_value=10_000, default=1)


class CountsSerializer(serializers.Serializer):
    total = serializers.IntegerField()
    waiting = serializers.IntegerField()
    calling = serializers.IntegerField()
    finished = serializers.IntegerField()


class CampaignSerializer(WorkspaceSerializer):
    hours = HoursField(
        required=False, allow_null=True, help_text="The workspace's when absent, and null for any time."
    )
    region = RegionField(required=False, allow_blank=True, allow_null=True, help_text="Such as US.")
    retry = RetrySerializer(source="*", required=False)
    split = ArmSerializer(source="arms", many=True, required=False)
    counts = serializers.SerializerMethodField()

    class Meta:
        model = Campaign
        fields = [
            "id", "name", "agent", "status", "pause_reason", "region", "hours", "has_own_hours",
            "max_concurrent", "calls_per_second", "retry", "split", "goal", "send_timezone", "keep_open",
            "start_at", "counts", "created_at", "started_at", "finished_at", "updated_at",
        ]  # fmt: skip
        extra_kwargs = {
            "has_own_hours": {"help_text": "Send false to go back to the workspace's."},
            "start_at": {"validators": [within_reason]},
        }

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": FromField(source="numbers")}

    @extend_schema_field(CountsSerializer)
    def get_counts(self, campaign: Campaign) -> dict[str, int]:
        return progress.counts(campaign)

    def validate_region(self, region: str | None) -> str:
        return region or ""

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        old = self.instance
        agent = given.get("agent") or old.agent  # type: ignore[union-attr]
        if old and agent != old.agent:
            raise serializers.ValidationError({"agent": "A campaign keeps its agent. Make a new campaign."})
        if "hours" in given:
            # Hours that differ from the workspace's are its own, even when sent back beside a stale flag.
            usual = CallingRules.of(agent.workspace_id).hours
            leaving = old and old.has_own_hours and given["hours"] == old.hours
            given["has_own_hours"] = given.get("has_own_hours", True) or not (
                leaving or given["hours"] == usual
            )
        elif given.get("has_own_hours") and not (old and old.has_own_hours):
            raise serializers.ValidationError({"hours": "Give the hours, or null for any time."})
        if "arms" in given:
            known = {str(key): v for v in agent.published_versions() for key in (v.pk, v.number)}
            weights = {known.get(arm.get("version_id")): arm.get("weight", 1) for arm in given["arms"]}
            if None in weights or len(weights) < len(given["arms"]):
                raise serializers.ValidationError(
                    {"split": "Name published versions of the agent, once each."}
                )
            given["arms"] = weights
        self._check_outcomes(agent, given)
        return given

    def _check_outcomes(self, agent: Agent, given: dict[str, Any]) -> None:
        """What it has already may be sent back, though the agent has since dropped that outcome."""
        old = self.instance or Campaign()
        goal = given.get("goal") if given.get("goal") != old.goal else ""
        retried = [name for name in given.get("delays", ()) if name not in old.delays]
        if not (goal or retried):
            return
        known = goals.outcomes_of(agent, given.get("arms") or (old.versions() if self.instance else ()))
        if goal and goal not in known:
            raise serializers.ValidationError({"goal": goals.unknown(goal, known)})
        # A client may give all its agents one retry rule, so only a misspelling is refused.
        if wrong := next((name for name in retried if goals.is_misspelt(name, known)), None):
            raise serializers.ValidationError({"retry": {"delays": [goals.unknown(wrong, known)]}})

    def create(self, given: dict[str, Any]) -> Campaign:
        return self.update(Campaign(), given)

    @transaction.atomic
    def update(self, campaign: Campaign, given: dict[str, Any]) -> Campaign:
        numbers, weights = given.pop("numbers", None), given.pop("arms", None)
        for name, value in given.items():
            setattr(campaign, name, value)
        # Only what was sent, for the dialer may have changed the rest since it was read.
        campaign.save(update_fields=None if campaign._state.adding else given)
        if numbers is not None:
            campaign.numbers.set(numbers)
        if weights is not None:
            set_split(campaign, weights)
        return campaign


class ContactSerializer(serializers.ModelSerializer):
    attempts = serializers.IntegerField(source="rings")
    calls = serializers.SerializerMethodField(help_text="Its calls that were dialled or came in, in order.")
    collected_fields = serializers.DictField()
    data = serializers.DictField()  # type: ignore[assignment]

    class Meta:
        model = Contact
        fields = [
            "id", "campaign", "phone", "external_id", "data", "status", "reason", "outcome",
            "collected_fields", "attempts", "ring_backs", "calls", "version", "due_at", "not_before",
            "expires_at", "finished_at", "updated_at",
        ]  # fmt: skip
        extra_kwargs = {name: {"allow_null": True} for name in ("external_id", "reason", "outcome")}

    def get_calls(self, contact: Contact) -> list[str]:
        made = contact.attempts.all() if contact.rings or contact.ring_backs else ()
        in_order = sorted(made, key=lambda attempt: attempt.pk)
        return [str(one.call_id) for one in in_order if one.call_id and (one.counts or one.rang_back)]

    def to_representation(self, contact: Contact) -> dict[str, Any]:
        shown = super().to_representation(contact)
        blanks = {name: shown[name] or None for name in ("external_id", "reason", "outcome")}
        return shown | blanks | {"collected_fields": contact.collected_fields or {}}
