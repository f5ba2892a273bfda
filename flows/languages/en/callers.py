from flows.languages.parts.callers import CallerWords

CALLERS = CallerWords(
    opens="Hello?",
    goes_on="Okay.",
    gives_up="I don't know.",
    person="Let me talk to a person.",
    not_now="I can't talk now.",
    opt_out="Stop calling me.",
    corrects="No, the {what} is wrong.",
    rewrites=(
        (r"^is it right that ", ""),
        (r"^you're saying (\w+).*", r"\1"),
        (r",? (?:such as|for example|e\.g\.).*|, or .*| or (?=you\b|would\b).*", ""),
        (r"\b(call|ring|contact|text|email|send|tell|help|suits?|for|with|to|charged?) you\b", r"\1 me"),
        (r"\byou(?:'re| are)\b", "I'm"),
        (r"\byou aren't\b", "I'm not"),
        (r"\byou were", "I was"),
        (r"\byourself\b", "myself"),
        (r"\byours\b", "mine"),
        (r"\byour\b", "my"),
        (r"\byou\b", "I"),
    ),
)
