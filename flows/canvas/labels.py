"""What the canvas calls the format's phrases and requests. One that isn't here is shown by its own name."""

PHRASES = {
    "still_there": "When the caller has gone quiet",
    "take_your_time": "When they ask for a moment",
    "go_on": "When they have given part of an answer",
    "cannot_change": "When it is too late to change an answer",
    "no_answer": "When their question has no answer",
    "screening": "When a call screener answers",
    "handover": "Before handing over to a person",
    "take_call": "To the person who picks up, after the brief",
    "no_person": "When no person is free",
    "finding_person": "While a chat waits for a person",
    "nobody_free": "When nobody joins a chat, and the flow goes on",
    "not_now": "When it's a bad time",
    "opt_out": "When they ask not to be called",
    "opt_out_check": "When they may have asked not to be called",
    "opt_out_noted": "When they ask not to be called, and the call goes on",
    "unclear": "When it gives up on an answer",
    "trouble": "When something goes wrong",
    "goodbye": "When silence or the time limit ends the call",
}

# What the caller does, and what follows.
REQUESTS = {
    "opt_out": ("Ask not to be called again", "Always on. The number joins the do-not-call list."),
    "language": ("Change language", "To another of the agent's languages."),
    "person": ("Ask for a person", "The call is transferred to the handover number."),
    "not_now": ("Say it's a bad time, or a wrong number", "The call ends, and notes any time to call back."),
    "question": (
        "Ask a question off the path",
        "It is answered from the SOP and the knowledge, and the step carries on.",
    ),
    "repeat": ("Ask to hear it again", "The step speaks again."),
    "wait": ("Ask for a moment", "The agent waits a minute longer."),
}

# For a request that a step can handle: the setting that chooses the step, and the tag above it.
HANDLED = {
    "person": ("When they ask for a person", "Asks for a person"),
    "not_now": ("When it's a bad time", "Can't talk now"),
    "opt_out": ("After they ask not to be called", "Has opted out"),
}
