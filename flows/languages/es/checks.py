from flows.languages.parts.checks import CheckWords

_CALLER = (
    r"(?:(?:el|la) )?(?:cliente|clienta|usuari[oa]|paciente|llamante|huésped|inquilin[oa]|candidat[oa]"
    r"|interlocutora?|persona(?: que llama)?|quien llama)"
)

# `usted` takes the same verbs and pronouns as the third person does.
CHECKS = CheckWords(
    question="Solo para confirmar, ¿{it}?",
    value="ha dicho {value}",
    yes="ha dicho que sí",
    no="ha querido decir que no",
    topic="se trata de esto: {topic}",
    about_the_caller=rf"^(?:(?:si|cuando) )?(?:{_CALLER}|quiere|desea|necesita|pide|pregunta|acepta"
    r"|prefiere) ",
    rewrites=(
        (r"^(?:si|cuando) ", ""),
        (rf"^{_CALLER} ", ""),
        (r"^(?:dice|indica|afirma) que (?!(?:sí|no)$)", ""),
        (r"^pregunta (?=qué|cuándo|dónde|cómo|cuánt|cuál|quién|si\b|por qué)", "quiere saber "),
        (r"^pide (?=\w+[aei]r\b)", "quiere "),
        (r"^(?=(?:ya )?no\b)", "es cierto que "),
    ),
)
