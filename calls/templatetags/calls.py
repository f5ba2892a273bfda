import json
from typing import Any

from django import template

from calls.lifecycle import outcomes
from calls.models import Analysis, Call
from calls.models.timeline import percent

register = template.Library()
register.filter("outcome", outcomes.of)
register.filter("named", outcomes.named)
register.filter(percent)


@register.filter
def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


@register.filter
def length_of(call: Call) -> str:
    if not (call.started_at and call.ended_at):
        return ""
    return clock(max(0, (call.ended_at - call.started_at).total_seconds()))


@register.filter
def analysis_of(call: Call) -> Analysis | None:
    return getattr(call, "analysis", None)


@register.filter
def cost_of(call: Call) -> str:
    analysis = analysis_of(call)
    return "" if not analysis or analysis.cost is None else Analysis.amount(analysis.cost)


@register.filter
def plain(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@register.filter
def pretty(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


@register.filter
def pairs(values: dict[str, Any]) -> list[tuple[str, Any]]:
    """In a template, `values.items` would find a value named "items" first."""
    return list(values.items())
