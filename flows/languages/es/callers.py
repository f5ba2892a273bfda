from flows.languages.parts.callers import CallerWords

CALLERS = CallerWords(
    opens="¿Hola?",
    goes_on="Vale.",
    gives_up="No lo sé.",
    person="Quiero hablar con una persona.",
    not_now="Ahora no puedo hablar.",
    opt_out="No me llamen más.",
    corrects="No, {what} está mal.",
    rewrites=(
        (r"^es cierto que ", ""),
        (r"^dice que (sí|no)$", r"\1"),
        (r"\b(quier|prefier|pued|pid)e\b", r"\1o"),
        (r"\b(necesit|acept|dese|pregunt|rechaz|confirm)a\b", r"\1o"),
        (r"\btiene\b", "tengo"),
        (r"^(no )?está\b", r"\1estoy"),
        (r"\bsu(s?)\b", r"mi\1"),
    ),
)
