from flows.languages.parts.deciding import DecidingWords

_ANY = r"una (?:emerg|urg)encia(?:\.?$|:)"
_DANGER = f"{_ANY}|(?:un|en) peligro"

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
    alarms={
        "medical": f"(?:emerg|urg)encia (?:médica|de salud)|ambulancia|herid[oa]|inconsciente"
        f"|en peligro|{_ANY}",
        "suicide": "suicid|autolesi|hacerse daño|quitarse la vida",
        "gas": f"(?:fuga|escape|olor|huele) (?:de|a) gas|{_DANGER}",
        "fire": f"incendio|fuego|humo|{_DANGER}",
        "flood": f"inunda|{_DANGER}",
        "threat": f"intruso|violencia|{_DANGER}",
        "fraud": "fraud|estafa",
        "stolen": r"rob\w+ (?:\w+ ){0,3}tarjeta|tarjeta (?:\w+ ){0,2}robad",
        "lost": r"(?:perdi|extrav)\w+ (?:\w+ ){0,3}tarjeta|tarjeta (?:\w+ ){0,2}perdid",
        "dispute": r"(?:no reconoce|niega|disputa|discute|impugna) (?:\w+ )?(?:deuda|factura)|no debe\b"
        "|(?:deuda|factura) no es suya",
        "paid": r"ya (?:\w+ ){0,2}pag(?:ó|ad)",
        "lawyer": "abogad",
        "lawsuit": "demandar|una demanda|acciones legales",
    },
    cues={
        "negation": "no|nunca|ni|nadie|ning[uú]n[oa]?",
        "supposing": r"qu[eé] pasa(?:r[ií]a)? si|si (?:alg[uú]n d[ií]a|alguna vez)",
        "long_ago": r"hace (?:\w+ )?años?|el año pasado|en (?:19|20)\d\d",
        "ongoing": "ahora|otra vez|de nuevo|sigue|todav[ií]a|desde|hoy",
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
        "sets_aside": "no|sin|pregunta",
        "alternative": "o",
        "for_questions": r"pregunt\w*",
    },
)
