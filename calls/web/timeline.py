"""A call's four kinds of row, as the one timeline that the call page and the playground show."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from calls.models import Call, Decision, Note, ToolCall, Utterance
from calls.models.timeline import Moment, percent
from flows.spec.parts import holder, outermost
from flows.spec.paths import AiPath
from flows.spec.steps import SendStep

BY = {
    "ai": "AI",
    "rule": "Rule",
    "always": "Always",
    "next": "Next step",
    "event": "Event",
    "stay": "No path",
    "request": "Request",
    "staff": "Handed back",
}
REQUESTS = {
    "opt_out": "Asked for no more calls",
    "language": "Asked for another language",
    "person": "Asked for a person",
    "not_now": "Can't talk now",
    "question": "Asked a question",
    "repeat": "Asked to hear it again",
    "wait": "Asked to wait",
}
WAITS = {"end_of_turn": "Pause", "listening": "Listening", "thinking": "Thinking", "speaking": "Voice"}
STUCK = 3  # times in a row that the agent says one line
SECONDS_A_WORD = 0.4
SECONDS_TO_HEAR = 1.5
NOTICEABLE_MS = 300  # a shorter wait is shown only when it answers a turn


@dataclass
class TimelineRow:
    timeline: "Timeline"
    moment: Any
    heard: str = ""  # the caller's words that led to it

    kind = ""
    worry = ""  # why it belongs in the summary, if it does
    tone = ""

    @property
    def anchor(self) -> str:
        return f"{self.kind}-{self.moment.pk}"

    @property
    def seconds(self) -> float:
        call = self.timeline.call
        return max(0, (self.moment.at - (call.started_at or call.created_at)).total_seconds())

    @property
    def step(self) -> str:
        return self.timeline.title(self.moment.step)


class SpokenRow(TimelineRow):
    kind = "line"
    lag = SECONDS_TO_HEAR  # from a caller's last word until it was made out

    @property
    def sounds_at(self) -> float:
        """A caller's line is stamped once it has been made out, so where it began is an estimate."""
        if self.moment.speaker == Utterance.Speaker.AGENT:
            return self.seconds
        return max(0, self.seconds - self.lag - SECONDS_A_WORD * len(self.moment.text.split()))

    @property
    def waits(self) -> list[tuple[str, str, int]]:
        timings = self.moment.timings
        if "listening" not in timings and timings.get("total", 0) < NOTICEABLE_MS:
            return []
        return [(name, title, timings[name]) for name, title in WAITS.items() if name in timings]


class Repeated(SpokenRow):
    """Each decision may be sure of itself while the call goes nowhere."""

    worry, tone = "Stuck", "warn"
    times = 0


class Option(NamedTuple):
    to: str
    text: str
    chance: float | None
    picked: bool


class MoveRow(TimelineRow):
    kind = "decision"

    @property
    def to(self) -> str:
        return self.timeline.title(self.moment.to)

    @property
    def by(self) -> str:
        made = self.moment
        if made.flag in (Decision.Flag.CHECKING, Decision.Flag.DENIED):
            return "May be an opt-out" if made.by == Decision.By.REQUEST else "Check"
        if made.flag == Decision.Flag.SCREENER:
            return "Waiting for a person"
        if made.answer and made.by in (Decision.By.NEXT, Decision.By.STAY):
            return "Answer"
        if made.request == "person" and made.measured is None:
            return "Handed over by staff"
        return REQUESTS.get(made.request) or BY[made.by]

    @property
    def label(self) -> str:
        path = self.timeline.paths.get(self.moment.path)
        return path.label if path else ""

    @property
    def is_routine(self) -> bool:
        """Code alone decided, and nothing came of it but the move."""
        made = self.moment
        return made.measured is None and not (made.answer or made.flag or made.collected or made.doubtful)

    @property
    def gist(self) -> str:
        """The few words that a routine move shows until it is opened."""
        needs_words = self.moment.by in (Decision.By.RULE, Decision.By.STAY)
        return self.label or (self.moment.reason if needs_words else "")

    @property
    def basis(self) -> str:
        """Where the confidence that is shown comes from."""
        made = self.moment
        if made.flag == Decision.Flag.FAILED_SAFE:
            return "no answer"
        if made.flag in (Decision.Flag.CONFIRMED, Decision.Flag.DENIED):
            return "of the reply"
        from_answer = made.answer and (made.measured is None or made.answer["confidence"] < made.confidence)
        measured = made.answer.get("measured") if from_answer else made.measured
        if measured is None or (not made.model and made.lowest_confidence == 1):
            return "by code"
        return "measured" if measured else "self-rated"

    @property
    def corrects(self) -> str:
        return self.timeline.title((self.moment.answer or {}).get("about") or "")

    @cached_property
    def options(self) -> list[Option]:
        """The paths that a model weighed, and "none of these"."""
        made = self.moment
        weighed = [one for one in made.alternatives if not self._is_rule(one)]
        picked = made.path if made.by == Decision.By.AI or made.flag == Decision.Flag.CHECKING else None
        if made.flag in (Decision.Flag.UNDER_FLOOR, Decision.Flag.MISSING_FIELDS):
            # The call didn't follow the model's pick, so only its chance says which it was.
            picked = next((o["path"] for o in weighed if o["path"] and o["chance"] == made.confidence), None)
        return [self._option(one, one["path"] == picked) for one in weighed]

    @cached_property
    def missed(self) -> list[Option]:
        return [self._option(one, False) for one in self.moment.alternatives if self._is_rule(one)]

    @property
    def worry(self) -> str:  # type: ignore[override]
        return (self.moment.get_flag_display() or "Doubtful") if self.moment.doubtful else ""

    @property
    def tone(self) -> str:  # type: ignore[override]
        if self.moment.flag == Decision.Flag.FAILED_SAFE:
            return "bad"
        return "warn" if self.moment.doubtful else ""

    def _option(self, one: dict[str, Any], picked: bool) -> Option:
        return Option(self.timeline.title(one["to"] or ""), one["text"], one["chance"], picked)

    def _is_rule(self, alternative: dict[str, Any]) -> bool:
        path = self.timeline.paths.get(alternative["path"])
        return path is not None and not isinstance(path, AiPath)


class ToolRow(TimelineRow):
    kind = "tool"

    @property
    def message(self) -> str:
        """What became of it, if it is a `send` step's."""
        step, made = self.timeline.flow.by_id.get(self.moment.step), self.moment
        if not isinstance(step, SendStep):
            return ""
        what = "E-mail" if step.by == "email" else "Text message"
        is_trial = self.timeline.call.purpose != Call.Purpose.REAL
        return f"{what}, shown here and not sent" if is_trial and made.status == ToolCall.Status.OK else what


class FailedTool(ToolRow):
    tone = "bad"

    @property
    def worry(self) -> str:  # type: ignore[override]
        return "Message failed" if self.message else "Tool failed"


class NoteRow(TimelineRow):
    @property
    def kind(self) -> str:  # type: ignore[override]
        """A deed is what a step did without a word."""
        return "deed" if self.moment.kind in (Note.Kind.SET, Note.Kind.BARRED) else self.moment.kind


class Fault(TimelineRow):
    kind, worry, tone = "fault", "Fault", "bad"


def _row_for(moment: Moment) -> type[TimelineRow]:
    match moment:
        case Utterance():
            return SpokenRow
        case Decision():
            return MoveRow
        case ToolCall():
            return FailedTool if moment.status == ToolCall.Status.ERROR else ToolRow
        case Note(kind=Note.Kind.FAULT):
            return Fault
    return NoteRow


class Timeline:
    """Four queries, however long the call. Titles come from the version that the call ran."""

    def __init__(self, call: Call) -> None:
        self.call, self.flow = call, call.version.flow
        self.paths = {path.id: path for flow in self.flow.flows.values() for _, path in flow.all_paths()}
        self.rows: list[TimelineRow] = []
        moments: list[Moment] = [
            *call.transcript.all(),
            *call.decisions.all(),
            *call.tool_calls.all(),
            *call.notes.all(),
        ]
        heard = ""
        for moment in sorted(moments, key=lambda moment: moment.number):
            if isinstance(moment, Utterance) and not moment.aside:
                heard = moment.text if moment.speaker == Utterance.Speaker.CALLER else ""
            elif isinstance(moment, Note) and moment.kind == Note.Kind.STAFF:
                heard = ""  # The move that follows isn't the caller's doing.
            self.rows.append(_row_for(moment)(self, moment, heard))
        self._mark_repeats()
        for line, reply in pairwise(row for row in self.rows if isinstance(row, SpokenRow)):
            if "listening" in (timings := reply.moment.timings):
                line.lag = (timings.get("end_of_turn", 0) + timings["listening"]) / 1000

    def _mark_repeats(self) -> None:
        spoken = [
            (index, row.moment)
            for index, row in enumerate(self.rows)
            if isinstance(row, SpokenRow) and row.moment.speaker == Utterance.Speaker.AGENT
        ]
        for _, same in groupby(spoken, key=lambda entry: (entry[1].step, entry[1].text)):
            if len(run := list(same)) >= STUCK:
                index, line = run[STUCK - 1]
                self.rows[index] = repeated = Repeated(self, line)
                repeated.times = len(run)

    def title(self, step_id: str) -> str:
        step = self.flow.by_id.get(step_id)
        if step and step.title and holder(step_id):
            return f"{self.title(holder(step_id))}: {step.title}"
        return step.title or step.id if step else step_id

    @property
    def step(self) -> str:
        return self.title(self.call.step)

    @cached_property
    def moves(self) -> list[MoveRow]:
        return [row for row in self.rows if isinstance(row, MoveRow)]

    @cached_property
    def worries(self) -> list[TimelineRow]:
        """Faults first, since they most often explain the rest."""
        return sorted((row for row in self.rows if row.worry), key=lambda row: row.tone != "bad")

    @property
    def turns(self) -> int:
        return sum(
            isinstance(row, SpokenRow) and row.moment.speaker == Utterance.Speaker.CALLER for row in self.rows
        )

    @cached_property
    def route(self) -> list[dict[str, Any]]:
        """Each step in the order it was reached, with the worst that happened there."""
        if not self.call.started_at:
            return []
        first = self.rows[0].anchor if self.rows else ""
        stops = [{"title": self.title(self.flow.first), "anchor": first, "tone": ""}]
        for row in self.rows:
            if row.tone and stops[-1]["tone"] != "bad":
                stops[-1]["tone"] = row.tone
            if isinstance(row, MoveRow) and row.moment.to:
                stops.append({"title": row.to, "anchor": row.anchor, "tone": ""})
        return stops

    def map(self) -> dict[str, Any]:
        """The route, for the read-only canvas. Steps are numbered in the order that they were reached."""
        taken = [move for move in self.moves if move.moment.to]
        visits: dict[str, list[str]] = {}
        steps: dict[str, dict[str, Any]] = {}
        reached = [self.flow.first, *(move.moment.to for move in taken)]
        place, last = 0, ""
        for inner, stop in zip(reached, self.route, strict=False):
            # A part is one stop on the map, however many steps the call took inside it.
            if not (holder(inner) or holder(last)) or outermost(inner) != outermost(last):
                visits.setdefault(outermost(inner), []).append(str(place := place + 1))
            step, last = outermost(inner), inner
            mark = steps.setdefault(step, {"link": f"#{stop['anchor']}", "tone": "taken"})
            mark |= {"badge": ", ".join(visits[step][:4]), "tone": stop["tone"] or mark["tone"]}
        paths = [
            {
                "from": outermost(move.moment.step),
                "path": move.moment.path or None,
                "badge": percent(move.moment.lowest_confidence),
                "title": move.moment.reason,
                "link": f"#{move.anchor}",
                "tone": move.tone or "taken",
            }
            for move in taken
            if not holder(move.moment.to)
            and (move.moment.path or (move.moment.by == Decision.By.NEXT and not holder(move.moment.step)))
        ]
        return {"flow": self.call.version.document, "steps": steps, "paths": paths, "dim": True}
