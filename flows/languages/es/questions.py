from flows.languages.parts.questions import QuestionWords

_OFFER = r"quieres?|deseas?|gustaría|puedo|podemos"
_ACT = r"reserv|agend|program|confirm|contin[uú]|s[ie]g[au]|cancel|pag[au]|renov|renuev|transfi?er"

QUESTIONS = QuestionWords(
    go_ahead=rf"\b(?:(?:{_OFFER}) (?:que )?(?:\w+ )?(?:{_ACT})|(?:reserv|confirm|cancel|continu)(?:o|amos)\b"
    r"|buen momento|tienes? unos? minutos?|tienes? un (?:minuto|momento)"
    "|hablo con|es correcto|de acuerdo|aceptas?\\b|(?:viene|va) bien)",
    open=r"¿(?:y )?(?:(?:a|en|para|de) )?(?:qué(?! tal| (?:le|te) parece)"
    "|cuál|cuándo|cuánt|dónde|quién|cómo)",
    farewell=r"\b(?:adiós|hasta luego)\W*$",
    date=r"\bqué (?:día|fecha)\b(?! del)",
    time=r"\bqué (?:\w+ y )?hora\b",
    number=r"\bcuánt[oa]s\b",
    phone=r"\bnúmero de (?:teléfono|móvil|celular)\b",
    many=r"\b(?:grandes?|demasiad[oa]s|demasiado tarde|más de \d)",
    few=r"\b(?:pequeñ[oa]s?|demasiado (?:pronto|poc[oa])|menos de \d)",
    refusal=r"\b(?:rechaz|cancel|no (?:le )?interes)",
    success=r"\b(?:reservad|agendad)[oa]\b",
    failure=r"\b(?:fall[oó]|error|lo siento|no )",
)
