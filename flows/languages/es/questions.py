from flows.languages.parts.questions import QuestionWords

_OFFER = r"quieres?|deseas?|gustaría|puedo|podemos"
_ACT = r"reserv|agend|program|confirm|contin[uú]|s[ie]g[au]|cancel|pag[au]|renov|renuev|transfi?er"

QUESTIONS = QuestionWords(
    go_ahead=rf"\b(?:(?:{_OFFER}) (?:que )?(?:\w+ )?(?:{_ACT})|(?:reserv|confirm|cancel|continu)(?:o|amos)\b"
    r"|buen momento|tienes? unos? minutos?|tienes? un (?:minuto|momento)"
    "|hablo con|es correcto|(?:viene|va) bien)",
    open=r"¿(?:y )?(?:(?:a|en|para|de) )?(?:qué(?! tal| (?:le|te) parece)"
    "|cuál|cuándo|cuánt|dónde|quién|cómo)",
)
