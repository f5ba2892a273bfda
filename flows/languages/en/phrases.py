from flows.languages.parts.phrases import CallbackPhrases, Phrases

PHRASES: Phrases = {
    "still_there": "Are you still there?",
    "opt_out": "Understood. We won't call you again. Goodbye.",
    "not_now": "Sorry to have bothered you. Goodbye.",
    "handover": "I'll put you through to a person now.",
    "take_call": "Press 1 to take the call.",
    "no_person": "I'm sorry, nobody is free right now. I've noted that you asked for a person. Goodbye.",
    "cannot_change": "I'm sorry, that can't be changed on this call.",
    "go_on": "Okay, and the rest?",
    "no_answer": "I'm sorry, I don't have the answer to that.",
    "take_your_time": "Of course, take your time.",
    "unclear": "I'm sorry, I couldn't get what I need to go on, so I'll leave it there. Goodbye.",
    "trouble": "I'm sorry, something has gone wrong on my side.",
    "goodbye": "Thank you. Goodbye.",
    "opt_out_check": "Just to check, would you like us to stop calling you?",
    "screening": "Hello, this is an automated assistant. I'd like a quick word, and I can hold.",
    "read_back": "Let me check what I have. {answers}. Is that right?",
    "yes": "yes",
    "no": "no",
    "and": "and",
}

CALLBACKS = CallbackPhrases(
    kept="We'll call you back {when}.",
    moved="We can't call then, so we'll call you back {when}.",
    noted="I've noted that you'd like a call {when}.",
    today="today at {time}",
    tomorrow="tomorrow at {time}",
    on="on {day} at {time}",
    unsure="if we can",
    leads_a_time="at|on",
)
