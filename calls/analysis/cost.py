"""What a call cost, by the prices that staff have set on its carrier and its providers."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from calls.models import Call
from calls.phone.models import Leg
from calls.understanding.providers import Providers
from flows.base.prepared import prepared
from integrations.models import Provider

MILLION = 1_000_000
Spent = tuple[str, int, int]  # a provider's name, and the tokens that it read and wrote


def cost_of(call: Call, providers: Providers, on_analysis: list[Spent]) -> Decimal | None:
    """None when nothing that it used has a price."""
    parts = [*_line(call), *_tokens(call, providers, on_analysis), *_speech(call)]
    return sum(parts, Decimal(0)) if parts else None


@prepared
def _minute_price(call: UUID) -> QuerySet[Any]:
    legs = Leg.objects.filter(call=call, carrier__price_per_minute__isnull=False)
    return legs.values_list("carrier__price_per_minute", flat=True)


@prepared
def _providers(workspace: int) -> QuerySet[Provider]:
    return Provider.objects.filter(workspace=workspace).defer("api_key")


def _line(call: Call) -> Iterator[Decimal]:
    for price in _minute_price(call.pk) if call.channel == "phone" else ():
        seconds = (
            (call.ended_at - call.started_at).total_seconds() if call.started_at and call.ended_at else 0
        )
        yield price * math.ceil(max(seconds, 0) / 60)  # Carriers charge for each minute that has begun.


def _speech(call: Call) -> Iterator[Decimal]:
    if call.channel == Call.Channel.CHAT:
        return
    prices = {}  # of a second, or of a character
    for row in _providers(call.workspace_id):
        if row.kind == Provider.Kind.DEEPGRAM and row.minute_price is not None:
            prices[row.name] = row.minute_price / 60
        elif row.kind == Provider.Kind.ELEVENLABS and row.character_price is not None:
            prices[row.name] = row.character_price / 1000
    for body in call.inputs.values_list("body", flat=True) if prices else ():
        yield from (
            prices[name] * used for name, used in body.get("speech_used", {}).items() if name in prices
        )


def _tokens(call: Call, providers: Providers, on_analysis: list[Spent]) -> Iterator[Decimal]:
    if not (providers.added and (on_analysis or call.input_tokens or call.output_tokens)):
        return
    priced = Provider.objects.filter(workspace=call.workspace_id).exclude(input_price=None, output_price=None)
    prices = {name: rest for name, *rest in priced.values_list("name", "input_price", "output_price")}
    bodies = call.inputs.values_list("body", flat=True) if prices else []
    spent = [(b.get("provider"), b.get("input_tokens", 0), b.get("output_tokens", 0)) for b in bodies]
    spent += [each for body in bodies for each in body.get("also_spent", ())]
    # A draft that went unused was nearly all prompt.
    drafts = [(providers.name_for(call.version.flow.models.reply, "reply"), call.draft_tokens, 0)]
    for name, *tokens in [*spent, *on_analysis, *(drafts if call.draft_tokens else [])]:
        if name in prices:
            yield sum(
                (price or 0) * count for price, count in zip(prices[name], tokens, strict=True)
            ) / Decimal(MILLION)
