"""How a call ended, in words that staff use."""

from typing import NamedTuple

from calls.models import Call


class OutcomeWords(NamedTuple):
    title: str
    about: str
    tone: str = ""  # good, warn, bad, live or own


BUILT_IN = {
    "completed": OutcomeWords("Completed", "The call reached the end of its flow.", "good"),
    "transferred": OutcomeWords("Transferred", "The caller was put through to a person.", "good"),
    "taken_over": OutcomeWords(
        "Taken over", "A person took the chat over, and had it until it ended.", "good"
    ),
    "needs_person": OutcomeWords(
        "Needs a person", "The caller needs a person, and wasn't put through.", "warn"
    ),
    "opted_out": OutcomeWords("Opted out", "The caller asked for no more calls.", "warn"),
    "not_now": OutcomeWords("Not now", "The caller couldn't talk now."),
    "no_response": OutcomeWords("No response", "The caller went quiet, so the agent hung up.", "warn"),
    "unclear": OutcomeWords(
        "Unclear", "The agent didn't get an answer that it needed, so it hung up.", "warn"
    ),
    "time_limit": OutcomeWords(
        "Time limit", "The call ran for as long, or as many turns, as its agent allows.", "warn"
    ),
    "voicemail": OutcomeWords("Voicemail", "A mailbox answered."),
    "hung_up": OutcomeWords("Hung up", "Someone hung up before the flow was over."),
    "failed": OutcomeWords("Failed", "A fault stopped the call.", "bad"),
    "no_answer": OutcomeWords("No answer", "Nobody picked up, or only a call screener did."),
    "busy": OutcomeWords("Busy", "The line was busy."),
}
UNDER_WAY = {
    "queued": OutcomeWords("Queued", "The call hasn't connected yet.", "live"),
    "ringing": OutcomeWords("Ringing", "Nobody has picked up yet.", "live"),
    "live": OutcomeWords("Live", "The call is under way.", "live"),
}


def named(outcome: str) -> OutcomeWords:
    words = outcome.replace("_", " ")
    # Only the flow's author knows whether its own outcome is good news.
    own = OutcomeWords(words[:1].upper() + words[1:], BUILT_IN["completed"].about, "own")
    return BUILT_IN.get(outcome, own)


def of(call: Call) -> OutcomeWords:
    if call.outcome == "hung_up" and call.ended_by:
        return OutcomeWords("Ended by staff", f"{call.ended_by} ended it before the flow was over.")
    if call.outcome == "transferred" and call.channel == Call.Channel.CHAT:
        return BUILT_IN["transferred"]._replace(about="The chat was left for a person to take up.")
    # Not a built-in one, since flows use the word too.
    if call.outcome == "cancelled" and not call.started_at:
        return OutcomeWords("Cancelled", "Its campaign was cancelled before anyone picked up.")
    return UNDER_WAY.get(call.status) or named(call.outcome)
