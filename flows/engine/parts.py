"""Going into a part and out of it. Inside, the call's values are the part's own, and the rest wait."""

from typing import Any

from flows.engine.run import DATA, Run
from flows.engine.secrets import secret_digits
from flows.engine.state import WISHES, Frame, Values
from flows.spec.parts import depth, holder
from flows.spec.withheld import checks_of

# Outcomes that a part returns instead, and what it returns.
FAILURES = {"unclear": "unclear", "failed": "error"}


def enter(run: Run, save_as: str | None) -> None:
    """The call has just moved to a part's first step."""
    state = run.state
    frame, digits = (
        Frame(step=holder(state.step), save_as=save_as, since=state.counter),
        secret_digits(state.secrets),
    )
    frame.take_over(state)
    state.frames += (frame,)
    state.take_over(Values())
    _keep_watch(run, digits)


def returned(run: Run, to: str, by: str) -> str | None:
    """What the part returns, if this move is its return."""
    is_return = by == "next" and to == holder(run.state.step)
    return (run.state.visit.returning or run.step.returns) if is_return else None


def leave_for(run: Run, to: str) -> None:
    """Leave every part that this step isn't in. What each has collected goes under its `save_as`."""
    state = run.state
    while len(state.frames) > depth(to):
        frame, digits = state.frames[-1], secret_digits(state.secrets)
        withholds = bool(state.unseen or checks_of(run.flow))
        shown = _own(state.values)
        spoken = _own(shown | state.private)
        whole = _own(spoken | state.secrets)
        wishes = {name: state.values[name] for name in WISHES if name in state.values}
        state.take_over(frame)
        state.step, state.frames = frame.step, state.frames[:-1]
        state.values |= wishes
        if frame.save_as:
            run.store(frame.save_as, whole, masked=spoken, shown=shown)
            state.unseen += (frame.save_as,) if withholds else ()
        # What the part's tools answered is as much its own as its values are.
        state.history = tuple(
            (order, said) for order, said in state.history if order <= frame.since or said.speaker != "tool"
        )
        _keep_watch(run, digits)


def wind_up(run: Run) -> None:
    """A call that ends inside a part keeps what the part had collected, and the step that it ended on."""
    step = run.state.step
    leave_for(run, "")
    run.state.step = step


def _own(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in values.items()
        if not name.startswith("_") and name not in (DATA, *WISHES)
    }


def _keep_watch(run: Run, digits: tuple[str, ...]) -> None:
    """A PIN is masked wherever it comes again, whichever flow took it."""
    secrets = run.state.secrets
    for each in digits:
        if each not in secrets.values():
            secrets[f"_elsewhere_{len(secrets)}_{run.state.counter}"] = each
