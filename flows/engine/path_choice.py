"""Which path the call takes: rules, then one decision, then `always`, then the way out."""

from dataclasses import dataclass, field, replace
from typing import Any

from flows.engine import answers, checks, endings, parts, screeners
from flows.engine.effects import Alternative, By, Offer
from flows.engine.inputs import Choice, Reading
from flows.engine.run import Run
from flows.engine.secrets import scrub
from flows.engine.state import Ending, Listened, Move, Visit, Wait, Way
from flows.engine.understand import ask_model
from flows.engine.withheld_values import ForModels
from flows.spec import limits
from flows.spec.flow import P, Request, in_order
from flows.spec.graph import exits, is_irreversible
from flows.spec.parts import depth, holder
from flows.spec.paths import AiPath, AlwaysPath, RulePath
from flows.spec.rules import Ruling, judge_path
from flows.spec.steps import ReplyStep
from flows.spec.text import fill

SHOWN = 8  # alternatives kept with a decision
LOOKED_AHEAD = 30  # steps beyond a path, for the questions that it leads to


@dataclass
class Pick:
    """What came of a decision: the offer to take, if any, and what to record."""

    offer: Offer | None = None
    reason: str = ""
    details: dict[str, Any] = field(default_factory=dict)

    def as_move(self, lead: str = "") -> Move:
        assert self.offer
        collected = self.details["collected"]
        return Move(
            to=self.offer.to, by="ai", reason=lead + self.reason, path=self.offer.id, collected=collected
        )


def move(run: Run, to: str, by: By, reason: str, **details: Any) -> None:
    state = run.state
    if state.moves >= limits.MOVES:
        run.note("fault", f"The call moved {limits.MOVES} times without listening, so the flow is circling.")
        return endings.close(run, "trouble", "failed")
    if returned := parts.returned(run, to, by):
        reason = f"The part returns {returned}."
    run.record(to, by, reason, **details)
    shared = run.flow.global_paths
    screeners.note_the_step(run)
    if is_irreversible(run.flow, run.step) or holder(to) != holder(state.step):
        state.listened = None  # A turn from before it would lead through it again.
    elif run.step.listens and not (state.turn and state.turn.earlier):
        state.listened = Listened(state.step, state.visit)
    parts.leave_for(run, to)
    if any(p.id == details.get("path") for p in shared) and all(p.to != state.step for p in shared):
        state.global_from = state.step
    state.step, state.then, state.check = to, "enter", None
    state.visit, state.turn = Visit(arrived=state.counter), None
    state.end = state.end if state.end.opting_out else Ending()
    state.moves += 1
    if returned:
        state.result, state.visit.returned = returned, True
    if by in ("rule", "ai") and not state.gathered_keys:
        state.loose_keys = None  # They were a menu's choices.
    if not run.is_chat:
        state.held_words = tuple(replace(words, early=True) for words in state.held_words)


def make(run: Run, chosen: Move, details: dict[str, Any]) -> None:
    for name, value in chosen.collected.items():
        run.store_toward(chosen.to, name, value)
    move(
        run,
        chosen.to,
        chosen.by,
        chosen.reason,
        **details | {"path": chosen.path, "collected": chosen.collected},
    )
    run.state.visit.correcting = chosen.correcting


def take_urgent(run: Run, reading: Reading | None = None) -> bool:
    """A rule, and then the model's pick."""
    for path in _global(run, RulePath):
        if path.urgent and (ruling := _judge(run, path)).holds:
            move(run, path.to, "rule", f"Urgent: {ruling.reason}", path=path.id)
            return True
    urgent = [path.id for path in _global(run, AiPath) if path.urgent]
    if not (reading and reading.choice and reading.choice.path in urgent):
        return False
    if (pick := _weigh(run, offers_for(run, Way(own="all", reason="")), reading)).offer:
        make(run, pick.as_move("Urgent: "), pick.details)
    return bool(pick.offer)


def urgent_to_decide(run: Run) -> dict[str, Any]:
    """For words that wait for a tool: the urgent paths alone, as arguments to `Understand`."""
    urgent = [path for path in in_order(run.flow.global_paths, AiPath) if path.urgent and not path.collect]
    return {"offers": _offers(run, urgent, len(urgent))} if urgent else {}


def urgent_pick(run: Run, reading: Reading) -> Choice | None:
    """What came of that, if it is sure enough to be taken."""
    offers = urgent_to_decide(run).get("offers") if reading.choice and reading.choice.path else None
    return reading.choice if offers and _weigh(run, offers, reading).offer else None


def needs_decision(run: Run, way: Way) -> bool:
    if any(path.urgent for path in _global(run, AiPath)):
        return True
    has_ai = _global(run, AiPath) or (way.own == "all" and in_order(run.step.paths, AiPath))
    return bool(has_ai) and not any(_judge(run, path).holds for path in _rule_paths(run, way))


def has_none(run: Run, way: Way) -> bool:
    """Whether the call stays, with no decision to make."""
    holds = any(_judge(run, path).holds for path in _rule_paths(run, way))
    return (
        way.own == "all" and way.then != "greet" and not (holds or _always(run, way) or offers_for(run, way))
    )


def route(run: Run, way: Way, decided: Reading | None = None) -> None:
    """Take a path, or ask for the decision that is needed first, and come back with it as `decided`."""
    missed, held, whole = [], None, way

    def go(chosen: Move, details: dict[str, Any]) -> None:
        if isinstance(instead := checks.holds_up(run, whole, chosen, details), Way):
            route(run, instead)
        elif not instead:
            make(run, chosen, details)

    for rule_path in _rule_paths(run, way):
        ruling = _judge(run, rule_path)
        if ruling.holds and _globals_come_first(run, rule_path):
            held, way = (rule_path, ruling), replace(way, own="rules")
            break
        if ruling.holds:
            return go(Move(to=rule_path.to, by="rule", reason=ruling.reason, path=rule_path.id), {})
        missed.append(Alternative(path=rule_path.id, to=rule_path.to, text=ruling.reason))

    offers = offers_for(run, way)
    if offers and not (decided := decided or _picked_ahead(run, offers)):
        return ask_for_decision(run, way)
    pick = _weigh(run, offers, decided) if offers and decided else Pick()
    pick.details["alternatives"] = (*pick.details.get("alternatives", ()), *missed[:SHOWN])
    if pick.offer:
        return go(pick.as_move(), pick.details)
    if held:
        return go(Move(to=held[0].to, by="rule", reason=held[1].reason, path=held[0].id), pick.details)

    why = pick.reason or (f"No rule held: {' '.join(miss.text for miss in missed[:3])}" if missed else "")
    if always := _always(run, way):
        told = way.reason if way.to else ""
        reason = " ".join(filter(None, (told, why, "The call takes the step's always path.")))
        go(Move(to=always.to, by="always", reason=reason, path=always.id), pick.details)
    elif way.to:
        sequel = "The call goes on to the next step." if way.own == "all" else ""
        reason = " ".join(filter(None, (way.reason, why, sequel)))
        go(Move(to=way.to, by=way.by, reason=reason, correcting=way.correcting), pick.details)
    else:
        run.record(None, "stay", f"{why} {way.reason}".strip(), **pick.details)
        run.state.turn, run.state.then = None, way.then


def ask_for_decision(run: Run, way: Way, requests: tuple[Request, ...] = (), **wanted: Any) -> None:
    asked = ask_model(run, run.state.message, requests, **to_decide(run, way), **wanted)
    run.state.wait, run.state.then = Wait(on="decision", id=asked, way=way), None


def to_decide(run: Run, way: Way) -> dict[str, Any]:
    """What a model picks a path by, as arguments to `Understand`."""
    if not (offers := offers_for(run, way)):
        return {}
    state, step, seen = run.state, run.step, ForModels(run)
    always = _always(run, way)
    return {
        "offers": offers,
        "taken_anyway": tuple(offer.id for offer in offers if checks.is_taken_anyway(run, offer.id)),
        "goal": fill((step.instructions if isinstance(step, ReplyStep) else "") or step.title, seen.scope),
        "guidance": fill(run.flow.guidance, seen.scope, missing="NULL"),
        "values": seen.values(),
        "default": always.to if always else way.to,
        "silent": not state.message and state.total_turns > 0,
    }


def _global(run: Run, kind: type[P]) -> list[P]:
    """Global paths are offered once a turn, where the caller spoke. On a closing step, only urgent ones."""
    state = run.state
    if not state.turn or state.turn.earlier or state.end.opting_out:
        return []
    paths = (path for path in in_order(run.flow.global_paths, kind) if path.to != state.step)
    return [path for path in paths if not state.end.planned or getattr(path, "urgent", False)]


def _globals_come_first(run: Run, path: RulePath) -> bool:
    """ "No, I paid that off in November" is a dispute before it is a no."""
    is_a_questions = (run.step.question or run.step.reads_back) and path in run.step.paths
    return bool(is_a_questions and run.state.edition > 1 and _global(run, AiPath))


def _rule_paths(run: Run, way: Way) -> list[RulePath]:
    shared = sorted(_global(run, RulePath), key=lambda path: not path.urgent)
    return shared + ([] if way.own == "none" else in_order(run.step.paths, RulePath))


def _always(run: Run, way: Way) -> AlwaysPath | None:
    return next(iter(in_order(run.step.paths, AlwaysPath)), None) if way.own == "all" else None


def _judge(run: Run, path: RulePath) -> Ruling:
    run = run.toward(path.to)
    holds, reason = judge_path(path, run.scope("rule"), run.state.secrets)
    return Ruling(holds, scrub(reason, run.state.secrets))


def offers_for(run: Run, way: Way) -> tuple[Offer, ...]:
    shared = _global(run, AiPath)
    paths = shared + (in_order(run.step.paths, AiPath) if way.own == "all" else [])
    return _offers(run, paths, len(shared)) if paths else ()


def _offers(run: Run, paths: list[AiPath], shared: int) -> tuple[Offer, ...]:
    # Inside a part, an outer flow's global path is worded with that flow's values.
    levels = {depth(path.to): path.to for path in paths}
    seen = {level: ForModels(run.toward(to)) for level, to in levels.items()}
    return tuple(
        Offer(
            id=path.id,
            to=path.to,
            name=path.tool_name,
            condition=fill(path.tool_description.strip() or path.condition, seen[depth(path.to)].scope),
            examples=path.examples,
            collect=tuple(map(seen[depth(path.to)].field, path.collect)),
            is_global=index < shared,
            urgent=path.urgent,
            asks=_questions_beyond(run, path.to),
        )
        for index, path in enumerate(paths)
        if path.id != run.state.ruled_out
    )


def _questions_beyond(run: Run, start: str) -> tuple[str, ...]:
    flow, ahead = run.flow, [start] if run.flow.has_questions else []
    for step in (flow.by_id[each] for each in ahead):
        if len(ahead) < LOOKED_AHEAD and not any(isinstance(path, AiPath) for path in step.paths):
            ahead += [
                to for to in dict.fromkeys(exits(flow, step)) if to not in ahead and to != run.state.step
            ]
    return tuple(each for each in ahead if flow.by_id[each].question)


def _picked_ahead(run: Run, offers: tuple[Offer, ...]) -> Reading | None:
    """The pick that came with the step's answer, unless that answer is part of a condition."""
    offered, reading = run.picked_ahead or ((), None)
    if not reading or not (choice := reading.choice) or any(offer not in offered for offer in offers):
        return None
    if any(offer.id == choice.path for offer in offered if offer not in offers):
        # The answer has closed the step's own paths, and a global one that fitted would have won.
        choice = Choice(confidence=choice.confidence, measured=choice.measured)
    return replace(reading, choice=choice, failure=choice.failure)


def _weigh(run: Run, offers: tuple[Offer, ...], decided: Reading) -> Pick:
    """The model only picks. Here the pick is checked."""
    choice, by_id = decided.choice, {offer.id: offer for offer in offers}
    details: dict[str, Any] = {"model": decided.model, "ms": decided.ms}
    if decided.failure or not choice or (choice.path and choice.path not in by_id):
        cause = decided.failure or "the model picked no path that was on offer"
        details |= {"confidence": 0, "flag": "failed_safe"}
        return Pick(None, f"The decision failed safe: {cause.rstrip('.')}.", details)

    alternatives, choice = _alternatives(offers, choice), checks.likeliest(run, offers, choice)
    details |= {"confidence": choice.confidence, "measured": choice.measured, "alternatives": alternatives}
    if not choice.path:
        return Pick(None, choice.reason or "No condition fitted.", details)

    offer, path = by_id[choice.path], checks.path_with(run, choice.path)
    assert isinstance(path, AiPath)
    is_under = choice.confidence < (floor := checks.floor_of(run, path))
    if is_under or checks.of_path(run, path, choice.confidence) == "refuse":
        why = f"under its floor of {floor:.0%}" if is_under else "which is too little for what would follow"
        reason = f"The model picked the path to {offer.to} at {choice.confidence:.0%} confidence, {why}."
        return Pick(None, f"{reason} {choice.reason}".strip(), details | {"flag": "under_floor"})

    collected = answers.in_fields(run, offer.collect, choice.fields)
    if lacking := [field.name for field in offer.collect if field.name not in collected]:
        reason = f"The path to {offer.to} fitted, but it waits until the caller gives {', '.join(lacking)}."
        return Pick(None, reason, details | {"flag": "missing_fields"})
    return Pick(offer, choice.reason or offer.condition, details | {"collected": collected})


def _alternatives(offers: tuple[Offer, ...], choice: Choice) -> tuple[Alternative, ...]:
    chances = {choice.path or "": choice.confidence, **choice.chances}
    found = [Alternative(path=o.id, to=o.to, text=o.condition, chance=chances.get(o.id)) for o in offers]
    found.append(Alternative(path=None, to=None, text="None of these", chance=chances.get("")))
    return tuple(sorted(found, key=lambda alternative: -(alternative.chance or 0))[:SHOWN])
