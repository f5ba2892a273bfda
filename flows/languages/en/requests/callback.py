"""When to call back, in English. Whatever the language, a time is put to the answer readers in English."""

from flows.languages.parts.requests import CallbackTerm

AT, IN, BETWEEN, UNKNOWN_DAY = "at", "in", "between {low} and {high}", "another day"
HALVES_OF_DAY = ("What time in the morning?", "What time in the evening?")

CALLBACK: dict[CallbackTerm, str] = {
    "starts_clause": "so(?!_early|_late)",
    "call": "call ring phone try",
    "before_no_call": "dont never not to no me you",
    "call_filler": "me us back please can could you",
    "corrects": "prefer rather mean meant better instead actually sorry no make",
    "refused": "dont not cant never no stop isnt wont busy meeting driving working",
    "until": "before until till til",
    "deadline": "before",
    "limit": "after before until till til",
    "about": "(?<!how_)(?<!what_)about",
    "number": "one two three four five six seven eight nine ten eleven twelve half quarter noon an?",
    "topic": "regarding concerning re to_(?:discuss|talk|go_over|confirm)",
    "circumstance": "when whenever once while because cause cos since if unless "
    "(?:after|before)_(?:my|our|the|i|we|work|school|lunch|dinner)",
    "themselves": "(?:as_)?(?:i|im|ill|ive|we)",
    "vague_day": "(?:the|this|next)_weekend",
    "before_day": "the on",
    "after_day": "at around about by after before between from in on for if when then please thanks is would "
    "works instead sorry actually i im morning afternoon evening",
    "same_time": "same_time this_time",
    "hour_to": r"through (?<!\b5_)(?<!10_)(?<!20_)to",  # "Ten to five" is one time.
    "oclock": "[ap]m oclock",
    "evening": "after_work after_dinner",
    "afternoon": "after_lunch",
    "lunch": "lunch_time lunchtime",
    "morning": "first_thing",
    "in": "give_me",
    "opens_delay": "me back again maybe say about",
}
REWORDED = {
    r"(?<= [ap]) , (?=m )": "",
    r"\ba couple(?: of)?\b": "2",
    r"\ba few\b": "3",
    r"\b(?:after|give me|for)(?= (?:\w+ ){1,2}(?:hours?|hrs?|minutes?|mins?)\b)": "in",
    r"\bin \w+ (?:hour|minute)s?(?: ,| no| sorry| actually| make it){2,}(?= \w+ (?:hour|min))": "in",
    r"\b(?:(?:the|this|that|little|other|no) one|good (?:morning|afternoon|evening))\b": ",",
    r"\bno (?:problem|worries)\b": ",",
    r"(?<=\w) , no ,(?= \w)": " , sorry ,",
    r"\b(?:my|our) \d[\d:]* ?(?:am|pm|o ?clock)\b": "my",
}
