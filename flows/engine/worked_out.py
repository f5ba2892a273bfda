"""The values that `set` steps work out, and working them out again when an answer changes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from flows.engine.run import Run
from flows.engine.state import Worked
from flows.spec.arithmetic import ExpressionFault
from flows.spec.choices import plain
from flows.spec.evaluator import Evaluator
from flows.spec.limits import VALUES_BYTES, size, weight
from flows.spec.masks import MASK
from flows.spec.steps import Step
from flows.spec.values import CLOCK_NAMES, UnreadableValue, read_values

REMEMBERED_CHARACTERS = 200  # of a text that an expression read


def work_out(run: Run, step: Step) -> bool:
    """Store the step's values, and say whether all of them could be worked out."""
    worker, names = _Worker(run), list(step.expressions)
    done: list[str] = []
    for name in names:
        if not (worked := worker.value(step, name)):
            break
        earlier = (each for each in run.state.worked if (each.step, each.name) != (step.id, name))
        run.state.worked = (*earlier, worked)
        done.append(name)
    _tell(run, "Worked out", done)
    return worker.finish()


def rework(run: Run, name: str) -> str | None:
    """The caller has changed this answer. Gives the id of a `set` step that then fails, if one does."""
    state = run.state
    if not any(name in map(_root, each.follows) for each in state.worked):
        return None
    worker, changed, redone = _Worker(run), {name}, {}
    # A value that something else has stored since isn't the step's to change.
    latest = {each.name: each for each in state.worked}
    own = {key for key, each in latest.items() if _brief(state.whole(key)) == each.value}
    before = {key: (state.whole(key), state.private.get(key), state.values.get(key)) for key in latest}
    for index, was in enumerate(state.worked):
        moved = {each for each in was.follows if _root(each) in changed}
        changed.discard(was.name)
        if not moved:
            continue
        # All else is read as it stood then, so that `total + amount` doesn't count twice.
        kept = {key: value for key, value in was.read.items() if key not in moved}
        if not (now := worker.value(run.flow.by_id[was.step], was.name, replace(was, read=kept))):
            worker.finish()
            return was.step
        state.worked = (*state.worked[:index], now, *state.worked[index + 1 :])
        changed.add(was.name)
        redone[was.name] = now
    for key in list(redone):
        if key not in own or key not in changed:
            _put_back(run, key, *before[key])
            del redone[key]
    _tell(run, f"Worked out again, since {name} changed", redone)
    return None


def answered_afresh(run: Run, name: str) -> None:
    """The question was asked anew, so what was worked out from its last answer stands."""
    run.state.worked = tuple(
        replace(each, follows=tuple(read for read in each.follows if _root(read) != name))
        for each in run.state.worked
    )


def sources(run: Run, names: Iterable[str]) -> set[str]:
    """The first part of these names, and of all that they were worked out from."""
    found = set(map(_root, names))
    for each in reversed(run.state.worked):
        if each.name in found:
            found.update(map(_root, each.follows))
    return found


class _Worker:
    """Works out one value after another, within one step's limits."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._evaluator = Evaluator(run.local_time(run.now).date(), run.flow.languages[0])
        self._room = VALUES_BYTES - weight(run.state.values)
        self._failure: tuple[Step, str, str] | None = None

    def value(self, step: Step, name: str, was: Worked | None = None) -> Worked | None:
        run, true, shown = self._run, self._run.scope("rule"), self._run.scope()
        read: dict[str, Any] = {}
        hidden: dict[str, None] = {}

        def reader(full: str) -> tuple[Any, str | None]:
            if was and full in was.read:
                value, is_hidden = was.read[full], full in was.hidden
            else:
                value = plain(full, true)
                is_hidden = value is not None and not _is_clock(full) and _differ(value, plain(full, shown))
            read[full] = value
            hidden.update({full: None} if is_hidden else {})
            return value, run.flow.type_of(full)

        try:
            value = self._evaluator.work_out(step.expressions[name], reader)
            value = self._fitted(name, value)
        except ExpressionFault as fault:
            self._failure = step, name, str(fault)
            return None
        _keep(run, name, value, tuple(hidden))
        if any(_root(each) in run.state.unseen for each in read):
            run.state.unseen += (name,)
        brief = {key: each for key, each in read.items() if _brief(each) == each}
        return Worked(
            step=step.id,
            name=name,
            value=_brief(value),
            follows=tuple(read),
            read=brief,
            hidden=tuple(hidden),
        )

    def finish(self) -> bool:
        """After a failure, the values from there on are missing: an earlier visit's would pass for these."""
        if not self._failure:
            return True
        run, (step, name, why) = self._run, self._failure
        names = list(step.expressions)
        lost = names[names.index(name) :]
        for each in lost:
            run.forget(each)
        run.state.worked = tuple(each for each in run.state.worked if each.name not in lost)
        run.note("fault", f"{name} couldn't be worked out: it {why}.")
        return False

    def _fitted(self, name: str, value: Any) -> Any:
        flow = self._run.flow
        if flow.type_of(name):
            try:
                value = read_values(flow, {name: value})[name]
            except UnreadableValue:
                raise ExpressionFault(f"isn't of its type, {flow.type_of(name)}") from None
        growth = weight(value) - weight(self._run.state.values.get(name))
        self._room -= growth
        if growth > 0 > self._room:
            raise ExpressionFault(f"would take the call's values past {size(VALUES_BYTES)}")
        return value


def _keep(run: Run, name: str, value: Any, hidden: tuple[str, ...]) -> None:
    """`hidden` names the masked values that it came from. Any result could give those away."""
    if not hidden:
        return run.store(name, value)
    whole, spoken = run.scope("tool"), run.scope("line")
    is_secret = any(_differ(plain(each, whole), plain(each, spoken)) for each in hidden)
    run.store(name, value, masked=MASK if is_secret else None, shown=MASK)


def _put_back(run: Run, name: str, whole: Any, spoken: Any, shown: Any) -> None:
    if shown is None:
        run.forget(name)
    else:
        run.store(name, whole, masked=shown if spoken is None else spoken, shown=shown)


def _tell(run: Run, what: str, names: Iterable[str]) -> None:
    values: Mapping[str, Any] = run.state.values
    if shown := {name: values[name] for name in names if name in values}:
        run.note("set", what, shown)


def _differ(one: Any, other: Any) -> bool:
    return one is not other and one != other


def _is_clock(name: str) -> bool:
    """Text reads the clock as the call began, which hides nothing."""
    return name.removeprefix("recipient_data.") in CLOCK_NAMES


def _brief(value: Any) -> Any:
    """What is small enough to remember. The rest is read again."""
    is_long = isinstance(value, str) and len(value) > REMEMBERED_CHARACTERS
    return None if is_long or isinstance(value, list | dict) else value


def _root(name: str) -> str:
    return name.partition(".")[0]
