from flows.languages.parts.deciding import DecidingWords

DECIDING = DecidingWords(
    examples={
        "yes": "Sí. | Claro. | Vale. | De acuerdo. | Está bien. | Por supuesto. | Eso es. | Adelante. | "
        "Me parece bien.",
        "no": "No, gracias. | No quiero. | Ahora no. | Para nada. | No hace falta.",
        "change": "Mejor cámbielo a otro día. | Mejor que sean cuatro.",
        "other": "¿Tiene otra opción? | ¿Qué más hay?",
        "question": "¿Cuánto es? | ¿Quién habla? | ¿Dónde queda? | ¿De qué se trata? | ¿Por qué?",
        "repeat": "¿Cómo dice? | Repita, por favor.",
        "wait": "Espere. | Un segundo.",
        "unsure": "No sé. | Quizás.",
        "greeting": "Hola. | Buenas tardes.",
    },
    affirmed={"sin": "con", "tampoco": ""},
    terms={
        r"(?:emerg|urg)encia (?:m[eé]dica|de salud)": "a medical emergency",
        r"una (?:emerg|urg)encia\.?$": "an emergency",
        "un peligro|en peligro": "a danger",
        r"(?:no reconoce|niega|disputa|discute|impugna) (?:\w+ )?(?:deuda|factura)": "disputes the debt",
    },
    cues={
        "negation": "no|nunca|ni|nadie|ning[uú]n[oa]?",
        "joint": "y|pero|porque|adem[aá]s|tambi[eé]n|as[ií] que|aunque",
        "new_question": "cuánt[oa]s?|cuándo|dónde",
        "second_thought": "pero|espere",
        "opening": "sí",
        "proposal": "podemos|podría|puedo|puede|qué tal|otr[oa]",
        "invitation": r"ayud\w+|algo más|hola",
        "asks_leave": r"buen momento|tienes? (?:\w+ ){1,2}(?:minutos?|momento)|quieres?|gustaría|puedo"
        "|podemos|puede hablar",
        "open_question": "qué|cuál|cuándo|cómo|o",
        "wish": "quiere|desea|pide",
        "unable": r"p(?:ued|ud|od)\w+|consigo|logro|deja|s[eé] c[oó]mo|han?|por qu[eé]",
        "failing": r"no (?:\w+ ){0,2}(?:aguant|soport|respir|siento|despiert|respond|reaccion|m(?:ue|o)v)\w*"
        r"|no (?:\w+ )?(?:(?:ve[or]?|oigo|oye|o[ií]r)(?! (?:que|necesari\w+|el|la|un|ning\w+|problema)\b)"
        r"|(?:para|deja) de)|no (?:\w+ ){1,3}sin",
        "for_questions": r"pregunt\w*",
    },
)
