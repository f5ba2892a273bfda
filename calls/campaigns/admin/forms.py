import json
import re
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone
from unfold import widgets

from calls.campaigns import goals
from calls.campaigns.models import CallingRules, Campaign, Contact
from calls.campaigns.serializers import LONGEST_DELAY, mixing
from calls.lifecycle import outcomes
from calls.phone.calling_rules import safe_hours
from calls.uploads.fields import countries
from flows.models import Version
from flows.spec.hours import Hours
from flows.spec.public_holidays import read_closed, read_place
from flows.spec.values import WEEKDAYS
from flows.web.search import number_parts, spellings, unquoted

RETRIABLE = ("busy", "no_answer", "voicemail", "not_now", "failed", "hung_up")
HOURS_FIELDS = ["when", ("hours_start", "hours_end"), "hours_days", ("hours_holidays", "hours_closed")]
MOST_WORDS = 6  # of a search
SET, ANY = ("set", "These hours"), ("any", "Any time, day or night")


def _time(label: str) -> forms.Field:
    return forms.CharField(
        label=label, required=False, widget=widgets.UnfoldAdminTextInputWidget({"type": "time"})
    )


class HoursForm(forms.ModelForm):
    when = forms.ChoiceField(
        label="Calling hours",
        choices=[SET, ANY],
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="By each contact's own clock. A number that spans time zones is rung only when all agree.",
    )
    hours_start, hours_end = _time("From"), _time("Until")
    hours_days = forms.MultipleChoiceField(
        label="On",
        required=False,
        choices=[(day, day.title()) for day in WEEKDAYS],
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )
    hours_holidays = forms.CharField(
        label="Not on the public holidays of",
        required=False,
        widget=widgets.UnfoldAdminTextInputWidget,
        help_text="A country's code, such as US or IN, or one with a subdivision, such as US-CA.",
    )
    hours_closed = forms.CharField(
        label="Nor on these days",
        required=False,
        widget=widgets.UnfoldAdminTextareaWidget({"rows": 2}),
        help_text="Dates such as 2027-12-24, with commas or on lines of their own.",
    )

    class Media:
        js = ["campaigns/form.js"]
        css = {"all": ["campaigns/campaigns.css"]}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        hours = self.instance.hours or safe_hours() | self._usual_closures()
        self.initial = dict(self.initial) | {
            "when": "set" if self.instance.hours else "any",
            "hours_start": hours["start"],
            "hours_end": hours["end"].replace("24:00", "00:00"),  # a browser's clock has no 24:00
            "hours_days": hours["days"],
            "hours_holidays": hours.get("holidays", ""),
            "hours_closed": ", ".join(hours.get("closed", ())),
        }

    def _usual_closures(self) -> dict[str, Any]:
        """A campaign that is given hours of its own starts with the days that its workspace closes."""
        workspace = getattr(self.instance, "workspace_id", None)
        usual = (CallingRules.of(workspace).hours if workspace else None) or {}
        return {key: usual[key] for key in ("holidays", "closed") if key in usual}

    def clean_hours_holidays(self) -> str:
        given = self.cleaned_data["hours_holidays"]
        try:
            return read_place(given) if given and self.cleaned_data.get("when") == "set" else ""
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_hours_closed(self) -> list[str]:
        given = self.cleaned_data["hours_closed"] if self.cleaned_data.get("when") == "set" else ""
        try:
            return sorted(map(str, read_closed(re.findall(r"[^\s,;]+", given))))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> Any:
        given = self.cleaned_data
        self.instance.hours = None
        if given.get("when") == "set":
            parts = {part: given.get(f"hours_{part}", "") for part in ("start", "end", "days")}
            parts |= {part: given.get(f"hours_{part}") for part in ("holidays", "closed")}
            try:
                self.instance.hours = Hours.read(
                    parts | ({"end": "24:00"} if parts["end"] == "00:00" else {})
                ).document()
            except ValueError as error:
                self.add_error("when", str(error) if parts["days"] else "Tick at least one day.")
        return super().clean()


class RulesForm(HoursForm):
    countries = forms.MultipleChoiceField(
        label="Countries that may be rung",
        choices=countries,
        required=False,
        widget=widgets.UnfoldAdminSelect2MultipleWidget,
        help_text="With none, any country may be. This holds for transfers too.",
    )

    class Meta:
        model = CallingRules
        fields = ["daily_cap", "countries", "allows_premium_rate"]


class CampaignForm(HoursForm):
    region = forms.ChoiceField(
        choices=lambda: [("", "None: numbers have their country code"), *countries()],
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="The country of numbers that are given without a country code.",
    )
    goal = forms.ChoiceField(
        required=False,
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="The outcome that counts as a success.",
    )
    versions: list[Version] = []

    @classmethod
    def offering(cls, versions: list[Version]) -> type["CampaignForm"]:
        """With a wait for each outcome, and a share for each of these versions."""
        fields: dict[str, Any] = {"versions": versions}
        for outcome in RETRIABLE:
            fields[f"after_{outcome}"] = forms.FloatField(
                label=outcomes.named(outcome).title,
                required=False,
                min_value=0,
                max_value=LONGEST_DELAY // 60,
                widget=widgets.UnfoldAdminDecimalFieldWidget({"placeholder": "Not retried"}),
                help_text="Minutes to wait",
            )
        for version in versions:
            fields[f"share_{version.number}"] = forms.IntegerField(
                label=f"{version}: {version.note}" if version.note else str(version),
                required=False,
                min_value=0,
                max_value=10_000,
                widget=widgets.UnfoldAdminIntegerFieldWidget({"placeholder": "No share"}),
            )
        return type(cls.__name__, (cls,), fields)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        campaign = self.instance
        self.fields["when"].choices = [("workspace", "As in the calling rules"), SET, ANY]  # type: ignore[attr-defined]
        self.fields["hours_holidays"].help_text += " The calling rules' closed days don't bind these hours."
        self.fields["start_at"].help_text += f" In {timezone.get_current_timezone_name()}."
        self._offer_goals()
        if not campaign.has_own_hours:
            self.initial["when"] = "workspace"
        self.initial.update({f"after_{name}": f"{wait / 60:.8g}" for name, wait in campaign.delays.items()})
        if not campaign._state.adding:
            self.initial.update({f"share_{arm.version.number}": arm.weight for arm in campaign.arms.all()})

    def _offer_goals(self) -> None:
        """A new campaign has no agent yet, so its page is given every agent's outcomes to narrow."""
        campaign, field = self.instance, self.fields["goal"]
        if campaign._state.adding:
            agents = self.fields["agent"].queryset.select_related("published")  # type: ignore[attr-defined]
            by_agent = {
                str(a.pk): [
                    *(goals.own_outcomes(a.published.flow) if a.published else ()),
                    *outcomes.BUILT_IN,
                ]
                for a in agents
            }
            field.widget.attrs["data-outcomes"] = json.dumps(by_agent)
            known = [name for names in by_agent.values() for name in names]
        else:
            known = [*goals.outcomes_of(campaign.agent, self.versions), campaign.goal]
        names = sorted(set(known) - {""}, key=lambda name: (name in outcomes.BUILT_IN, name))
        field.choices = [("", "None"), *((name, outcomes.named(name).title) for name in names)]  # type: ignore[attr-defined]

    def clean_numbers(self) -> Any:
        if problem := mixing(self.instance, self.cleaned_data["numbers"]):
            raise forms.ValidationError(problem)
        return self.cleaned_data["numbers"]

    def clean(self) -> Any:
        campaign, given = self.instance, self.cleaned_data
        campaign.has_own_hours = given.get("when") != "workspace"
        agent, goal = given.get("agent"), given.get("goal")
        if agent and goal and goal not in (known := goals.outcomes_of(agent)):
            self.add_error("goal", goals.unknown(goal, known))
        waits = {name: given.get(f"after_{name}") for name in RETRIABLE}
        campaign.delays = {name: wait for name, wait in campaign.delays.items() if name not in waits} | {
            name: round(minutes * 60) for name, minutes in waits.items() if minutes is not None
        }
        return super().clean()

    def weights(self) -> dict[Version, int]:
        return {v: share for v in self.versions if (share := self.cleaned_data[f"share_{v.number}"])}


class ContactFinder(forms.Form):
    q = forms.CharField(required=False, max_length=255)
    status = forms.ChoiceField(required=False, choices=[("", "Any status"), *Contact.Status.choices])
    reason = forms.ChoiceField(required=False, choices=[("", "Any reason"), *Contact.Reason.choices])
    outcome = forms.CharField(required=False, max_length=64)
    after = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)

    def __init__(self, given: Any) -> None:
        super().__init__(given)
        for name in ("status", "reason"):
            self.fields[name].widget.attrs |= {"class": "cp-input", "aria-label": name.title()}

    def found(self, campaign: Campaign, most: int) -> list[Contact]:
        if not self.is_valid():
            return []
        given = self.cleaned_data
        exact = {name: given[name] for name in ("status", "reason", "outcome") if given[name]}
        rows = campaign.contacts.landed().filter(pk__gt=given["after"] or 0, **exact)
        if words := unquoted(given["q"]):
            numbers = [Q(phone__contains=digits) for digits in number_parts(words)]
            in_data = Q(*map(_in_data, words.split()[:MOST_WORDS]))
            rows = rows.filter(Q(in_data, *numbers, external_id=words, _connector=Q.OR))
        return list(rows.order_by("pk")[:most])


def _in_data(word: str) -> Q:
    """A name may be in two columns, so each word is looked for alone. SQLite folds only A to Z."""
    cases = [word] if word.isascii() else [word, word.lower(), word.title(), word.upper()]
    return Q(*(Q(data__icontains=one) for case in cases for one in spellings(case)), _connector=Q.OR)
