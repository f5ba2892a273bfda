"""What each column becomes: a value that calls can use, or one of the contact's own fields."""

from collections.abc import Iterable, Mapping
from datetime import datetime, time, tzinfo
from zoneinfo import ZoneInfo

from calls.campaigns.roster import Entry
from calls.phone.zones import zones_of
from calls.uploads.headings import squashed
from calls.uploads.zones import read_zone
from flows.spec.flow import Flow
from flows.spec.names import names_in

OWN_FIELDS = ("external_id", "not_before", "expires_at")
SENT = "recipient_data."


def variables_of(flows: Iterable[Flow]) -> list[str]:
    """The names that these flows may expect a contact to bring."""
    names: list[str] = []
    for flow in flows:
        names += [*flow.variables, *names_in(flow.model_dump(mode="json"))]
    return list(dict.fromkeys(name.removeprefix(SENT) for name in names))


def suggest(keys: Iterable[str], variables: Iterable[str]) -> dict[str, str]:
    """A column keeps its key, unless the agent spells the same name another way."""
    names = {key: key for key in keys}
    own = (*OWN_FIELDS, "timezone")
    for wanted in (*own, *variables):
        free = (key for key, name in names.items() if key == name and key not in own)
        alike = [key for key in free if squashed(key) == squashed(wanted)]
        if alike and wanted not in names.values():
            names[alike[0]] = wanted
    return names


def entry(phone: str, values: Mapping[str, str], names: Mapping[str, str], fallback: ZoneInfo) -> Entry:
    """Raises ValueError with the reason."""
    data = {name: value for key, value in values.items() if (name := names.get(key, key))}
    if "timezone" in data and data["timezone"] != values.get("timezone"):  # Staff gave a column this name.
        data["timezone"] = read_zone(data["timezone"], phone)
    made = Entry(phone, data, data.pop("external_id", ""))
    if len(made.external_id) > 255:
        raise ValueError("Its external_id is longer than 255 characters.")
    if "not_before" in data or "expires_at" in data:
        zones = [ZoneInfo(zone) for zone in zones_of(phone, data)] or [fallback]
        # In a number's several zones, it has to be late enough, and early enough, in all.
        if text := data.pop("not_before", ""):
            made.not_before = max(_moment("not_before", text, zone, time.min) for zone in zones)
        if text := data.pop("expires_at", ""):
            made.expires_at = min(_moment("expires_at", text, zone, time(23, 59, 59)) for zone in zones)
        if made.not_before and made.expires_at and made.expires_at <= made.not_before:
            raise ValueError("Its expires_at isn't after its not_before.")
    return made


def _moment(name: str, text: str, zone: tzinfo, when_only_a_day: time) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    # 03/04/2027 is March to some and April to others.
    if moment is None or not 2000 <= moment.year < 2200:
        raise ValueError(f'Its {name}, "{text[:40]}", must be written like 2027-03-14 or 2027-03-14 17:30.')
    if len(text) <= len("2027-03-14"):
        moment = datetime.combine(moment, when_only_a_day)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
