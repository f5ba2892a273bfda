"""A reading that is handed over while the model still writes what only staff will read."""

from concurrent.futures import Future
from dataclasses import dataclass, field, fields, replace
from typing import Any

from calls.understanding.llm.forms import NO_REASON, Filled
from flows.engine.inputs import Reading


@dataclass(frozen=True, kw_only=True)
class EarlyReading(Reading):
    """It has all that steers the call. `rest` never fails, and ends within the decision's deadline."""

    rest: Future[Filled] = field(compare=False, repr=False)

    def so_far(self) -> Reading:
        return Reading(**{each.name: getattr(self, each.name) for each in fields(Reading)})

    def whole(self) -> Reading:
        """Once `rest` is done: the reading that waiting for it would have given."""
        filled = self.rest.result()

        def explained(part: Any) -> Any:
            return replace(part, reason=filled.reason) if part and part.reason == NO_REASON else part

        choice = explained(self.choice)
        return replace(
            self.so_far(),
            asked=explained(self.asked),
            answer=explained(self.answer),
            others={step: explained(answer) for step, answer in self.others.items()},
            choice=replace(choice, confidence=filled.rating) if choice and not choice.measured else choice,
            input_tokens=filled.completion.usage.input_tokens,
            output_tokens=filled.completion.usage.output_tokens,
        )
