"""One item, put to the models as a call would put it."""

from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

from django.utils import timezone

from calls.understanding.evaluation.endings import Ending, play
from calls.understanding.evaluation.items import Item
from calls.understanding.mind import Mind
from flows.engine.effects import Message, Offer, Understand


@dataclass(frozen=True)
class ItemResult:
    item: Item
    got: Any = None
    confidence: float = 0
    model: str = ""
    ms: int = 0
    failure: str = ""
    measured: bool = True
    ending: Ending | None = None  # of a decision

    @property
    def is_right(self) -> bool:
        if self.item.type == "text" and self.got and self.item.expect:
            return bool(self.got.casefold().strip(" .!") == self.item.expect.casefold().strip(" .!"))
        return bool(self.got == self.item.expect)


async def answer(mind: Mind, item: Item, reply: str) -> ItemResult:
    found = await mind.understand(_effect(item, reply))
    about: dict[str, Any] = {"model": found.model, "ms": found.ms, "failure": found.failure}
    if item.paths:
        about["ending"] = play(item, reply, found)
    if (choice := found.choice) and not found.failure:
        return ItemResult(item, choice.path, choice.confidence, measured=choice.measured, **about)
    if given := found.answer:
        value = item.field.accept(given.value, item.region)
        return ItemResult(item, value, given.confidence, measured=given.measured, **about)
    return ItemResult(item, **about)


def _effect(item: Item, reply: str) -> Understand:
    now = timezone.localtime()
    said = (Message(speaker="agent", text=item.question), Message(speaker="caller", text=reply))
    return Understand(
        step="question",
        text=reply,
        alternatives=item.alternatives,
        typed=item.is_typed,
        region=item.region,
        question=item.question,
        conversation=tuple(message for message in said if message.text),
        language=item.language,
        languages=(item.language,),
        now=datetime.combine(item.today, time(12), now.tzinfo) if item.today else now,
        answer=None if item.paths else item.field,
        offers=tuple(
            Offer(id=name, to=name, name=f"go_to_{name}", condition=path.condition, examples=path.examples)
            for name, path in (item.paths or {}).items()
        ),
        silent=bool(item.paths) and not reply.strip(),
    )
