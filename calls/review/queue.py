"""Which decisions go into the queue. Each is filed as it is stored, so the queue never searches for them."""

import random
from typing import Any

from django.conf import settings

from calls.models import Decision
from calls.review.models import Review

NEAR_TIE = 0.2
# Stays in a row. A reply step is there to talk, so it has longer.
STAYS, STAYS_ON_A_REPLY = 2, 3


def file(instance: Decision, created: bool, **_: Any) -> None:
    if created and instance.flag == Decision.Flag.DENIED:
        _file_the_doubt(instance)
    elif created and (entry := entry_for(instance)):
        entry.save(force_insert=True)


def _file_the_doubt(denial: Decision) -> None:
    """What a reviewer needs is the words that were misread, and not the no."""
    checks = Decision.objects.filter(
        call=denial.call_id, number__lt=denial.number, flag=Decision.Flag.CHECKING
    )
    doubt = checks.order_by("-number").first() or denial
    why = {"why": Review.Why.DENIED}
    Review.objects.update_or_create(decision=doubt, defaults=why, create_defaults=facts(doubt) | why)


def entry_for(decision: Decision) -> Review | None:
    why = _why(decision)
    # Drawn without regard to doubt, or the sample would flatter the model.
    draw = random.Random(f"{decision.call_id}/{decision.number}").random()
    sampled = _had_a_model(decision) and draw < settings.CALLPATH_REVIEW_SAMPLE
    return Review(decision=decision, why=why, sampled=sampled, **facts(decision)) if why or sampled else None


def facts(decision: Decision) -> dict[str, Any]:
    call, failed = decision.call, decision.flag == Decision.Flag.FAILED_SAFE
    return {
        "workspace_id": call.workspace_id,
        "agent_id": call.agent_id,
        "call": call,
        "purpose": call.purpose,
        "confidence": decision.lowest_confidence if _had_a_model(decision) and not failed else None,
        "pick": picked(decision)[0],
    }


def picked(decision: Decision) -> tuple[str, str]:
    """The AI path that the model picked, even under its floor, and where that pick would lead."""
    if decision.flag in (Decision.Flag.UNDER_FLOOR, Decision.Flag.CHECKING):
        for option in decision.alternatives:
            if option["path"] and option["chance"] == decision.confidence:
                return option["path"], option["to"]
    return decision.path if decision.by == Decision.By.AI else "", decision.to


def _had_a_model(decision: Decision) -> bool:
    return decision.measured is not None or bool(decision.model)


def _why(decision: Decision) -> str:
    if decision.flag in (Decision.Flag.FAILED_SAFE, Decision.Flag.UNCLEAR):
        return decision.flag
    if _is_near_tie(decision):
        return Review.Why.NEAR_TIE
    if decision.is_doubtful():
        return Review.Why.LOW_CONFIDENCE
    return Review.Why.REPEATED_STAY if _is_repeated_stay(decision) else ""


def _is_near_tie(decision: Decision) -> bool:
    """Two paths to one step are no tie. The alternatives are stored likeliest first."""
    weighed = [option for option in decision.alternatives if option["chance"] is not None]
    rival = next((option for option in weighed if option["to"] != weighed[0]["to"]), None)
    return rival is not None and weighed[0]["chance"] - rival["chance"] < NEAR_TIE


def _is_repeated_stay(decision: Decision) -> bool:
    """Once for each run of stays, on a step that had somewhere to go."""
    if decision.by != Decision.By.STAY or not decision.alternatives:
        return False
    step = decision.call.version.flow.by_id.get(decision.step)
    enough = STAYS_ON_A_REPLY if step and step.by_model else STAYS
    earlier = Decision.objects.filter(call=decision.call_id, number__lt=decision.number)
    latest = earlier.exclude(by=Decision.By.REQUEST, to="").order_by("-number").values_list("to", flat=True)
    moves = list(latest[:enough])
    return 1 + next((index for index, to in enumerate(moves) if to), len(moves)) == enough
