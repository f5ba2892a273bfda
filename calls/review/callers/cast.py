"""Playing any of a round's callers, for a worker or the command."""

import logging
import time

from calls.review.callers import described, planned
from calls.review.callers.conversation import PlayedRun, Stage
from calls.review.callers.described import Persona
from calls.review.callers.plans import Planner, Target
from calls.review.callers.report import reached_by

logger = logging.getLogger(__name__)

AT_ONCE_DESCRIBED, AT_ONCE_PLANNED = 8, 4
MOST_FAULTS = 3  # callers in a row


class Cast:
    def __init__(self, stage: Stage, persona: Persona | None, earlier: list[PlayedRun]) -> None:
        self.stage, self.persona = stage, persona
        self._planner, self._reached = Planner(stage.flow, stage.zone), reached_by(earlier)
        self._faults: list[str] = []
        for run in earlier:
            self._note(run)

    @property
    def at_once(self) -> int:
        if self.persona:
            return AT_ONCE_DESCRIBED
        return AT_ONCE_PLANNED if self.stage.reads_with_an_llm else 1

    @property
    def why_to_stop(self) -> str:
        """A model that is down isn't asked by every caller in turn."""
        if len(self._faults) < MOST_FAULTS:
            return ""
        return f"{len(self._faults)} callers in a row couldn't be played. {self._faults[-1]}"

    async def play(self, number: int, target: Target | None) -> PlayedRun:
        try:
            if self.persona:
                run = await described.play(self.stage, self.persona, number)
            elif target and target not in self._reached:
                run = await planned.play(self.stage, self._planner, target, time.time())
            else:
                run = PlayedRun("covered")
        except Exception:  # One caller must not hold up the rest.
            logger.exception("A test caller couldn't be played.")
            run = PlayedRun("not_played", "Playing it failed. The server's log has the cause.")
        self._reached |= reached_by([run])
        self._note(run)
        return run

    def _note(self, run: PlayedRun) -> None:
        if run.result == "not_played":
            self._faults.append(run.why)
        elif run.route:
            self._faults.clear()
