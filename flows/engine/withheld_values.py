"""What the call knows and no model may, since a caller can talk a model into saying whatever it holds.

That is the answer of an action which ran before the caller's first words, when nobody had proved who they
were, and any value that a rule checks an answer against, until it has been said.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from flows.engine.effects import Message
from flows.engine.run import Run
from flows.engine.secrets import SHORTEST_ECHO, each_text
from flows.spec.fields import Field
from flows.spec.letters import comparable
from flows.spec.masks import MASK
from flows.spec.rules import judge
from flows.spec.steps import Step
from flows.spec.text import fill, fill_field
from flows.spec.value_types import as_text
from flows.spec.withheld import checks_of

_SCALAR = r'"(?:[^"\\]|\\.)*"?|[^\s,\]}\[{]+'


class ForModels:
    """A call as its models may see it. Make one for each request."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.scope = self._whole = run.scope()
        if frames := run.state.frames:
            self.scope = replace(self.scope, outer=ForModels(run.toward(frames[-1].step)).scope)
        self._unsaid = dict(_unsaid(run))
        texts = {as_text(value).strip() for value in self._unsaid.values() if not isinstance(value, bool)}
        long = sorted((text for text in texts if len(text) >= SHORTEST_ECHO), key=len, reverse=True)
        self._copies = _whole_words(*long) if long else None
        self._keys = {(_last(name), as_text(value)) for name, value in self._unsaid.items()}
        if known := [name for name, value in self._unsaid.items() if value is not None]:
            values = self._hide(dict(self.scope.values)) | dict.fromkeys(known, MASK)
            self.scope = replace(self.scope, values=values)

    def values(self) -> dict[str, Any]:
        state = self._run.state
        return {name: self.scope.values[name] for name in state.values if name not in state.unseen}

    def field(self, field: Field) -> Field:
        """Choices on offer are shown whole, even the right one. Private ones, only for the open question."""
        is_open = field.is_choice and self._run.root.has_private and field is self._run.step.question
        filled = fill_field(field, self._run.scope("line") if is_open else self._whole)
        if not (self._unsaid or is_open):
            return filled
        return filled.model_copy(update={"meaning": fill_field(field, self.scope).meaning})

    def question(self, step: Step) -> str:
        return fill(self._run.flow.wording(step.own_words, self._run.state.language), self.scope)

    def conversation(self, since: int = 0) -> tuple[Message, ...]:
        state = self._run.state
        # A part hears the whole conversation, but not what tools told the flow around it.
        entered = state.frames[-1].since if state.frames else 0
        said = (
            m for order, m in state.history if order > (max(since, entered) if m.speaker == "tool" else since)
        )
        return tuple(
            self._from_tool(each) if self._unsaid and each.speaker == "tool" else each for each in said
        )

    def _hide(self, values: dict[str, Any]) -> dict[str, Any]:
        def hide(text: str, name: str) -> str:
            if (name.rpartition(" ")[2], text) in self._keys:
                return MASK
            return self._copies.sub(MASK, text) if self._copies else text

        # The caller's own answers stay, or a mask would tell the model which guess was right.
        answers = self._run.flow.given_names
        return {name: v if name in answers else each_text(v, hide, name) for name, v in values.items()}

    def _from_tool(self, message: Message) -> Message:
        text = self._copies.sub(MASK, message.text) if self._copies else message.text
        actions = (
            step for step in self._run.flow.steps if step.calls_tool and step.tool_name == message.tool
        )
        roots = {message.tool, *(name for action in actions for name in action.stores)}
        # By its key too: a model's own look-up needn't have been stored.
        for name in self._unsaid:
            if name.partition(".")[0] in roots:
                text = re.sub(rf'("{re.escape(_last(name))}": )(?:{_SCALAR})', rf'\1"{MASK}"', text)
        return replace(message, text=text, arguments=self._hide(message.arguments))


def _unsaid(run: Run) -> Iterator[tuple[str, Any]]:
    if not (checks := checks_of(run.flow)):
        return
    scope = run.scope("rule")
    matched = {name for name, rule in checks if judge(rule, scope).holds}
    for name in dict.fromkeys(name for name, _ in checks if name not in matched):
        value = scope.resolve(name)[0]
        if value is None or not _was_said(run, value):
            yield name, value


def _was_said(run: Run, value: Any) -> bool:
    text = comparable(as_text(value))
    aloud = _whole_words(text) if len(text) >= SHORTEST_ECHO else None
    return any(
        comparable(said.text) == text
        if said.speaker == "caller"
        else aloud and aloud.search(comparable(said.text))
        for _, said in run.state.history
        if said.speaker != "tool"
    )


def _last(name: str) -> str:
    return name.rpartition(".")[2]


def _whole_words(*texts: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, texts))})(?:(?<=\d)(?!\d)|(?!\w))", re.IGNORECASE)
