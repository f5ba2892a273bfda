"""How a call ended, in words that staff use."""

from typing import NamedTuple

from calls.models import Call


class Outcome(NamedTuple):
    title: str
    about: str
    tone: str = ""  # good, warn, bad, live or own


BUILT_IN = {
    "completed": Outcome("Completed", "The call reached the end of its flow.", "good"),
    "transferred": Outcome("Transferred", "The caller was put through to a person.", "good"),
    "taken_over": Outcome("Taken over", "A person took the chat over, and had it until it ended.", "good"),
    "needs_person": Outcome("Needs a person", "The caller needs a person, and wasn't put through.", "warn"),
    "opted_out": Outcome("Opted out", "The caller asked for no more calls.", "warn"),
    "not_now": Outcome("Not now", "The caller couldn't talk now."),
    "no_response": Outcome("No response", "The caller went quiet, so the agent hung up.", "warn"),
    "unclear": Outcome("Unclear", "The agent didn't get an answer that it needed, so it hung up.", "warn"),
    "time_limit": Outcome(
        "Time limit", "The call ran for as long, or as many turns, as its agent allows.", "warn"
    ),
    "voicemail": Outcome("Voicemail", "A mailbox answered."),
    "hung_up": Outcome("Hung up", "Someone hung up before the flow was over."),
    "failed": Outcome("Failed", "A fault stopped the call.", "bad"),
    "no_answer": Outcome("No answer", "Nobody picked up, or only a call screener did."),
    "busy": Outcome("Busy", "The line was busy."),
}
UNDER_WAY = {
    "queued": Outcome("Queued", "The call hasn't connected yet.", "live"),
    "ringing": Outcome("Ringing", "Nobody has picked up yet.", "live"),
    "live": Outcome("Live", "The call is under way.", "live"),
}


def named(outcome: str) -> Outcome:
    words = outcome.replace("_", " ")
    # Only the flow's author knows whether its own outcome is good news.
    own = Outcome(words[:1].upper() + words[1:], BUILT_IN["completed"].about, "own")
    return BUILT_IN.get(outcome, own)


def of(call: Call) -> Outcome:
    if call.outcome == "hung_up" and call.ended_by:
        return Outcome("Ended by staff", f"{call.ended_by} ended it before the flow was over.")
    if call.outcome == "transferred" and call.channel == Call.Channel.CHAT:
        return BUILT_IN["transferred"]._replace(about="The chat was left for a person to take up.")
    # Not a built-in one, since flows use the word too.
    if call.outcome == "cancelled" and not call.started_at:
        return Outcome("Cancelled", "Its campaign was cancelled before anyone picked up.")
    return UNDER_WAY.get(call.status) or named(call.outcome)
