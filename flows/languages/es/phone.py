from flows.languages.parts.phone import MailboxWords, SpeechModels, TurnWords

TURNS = TurnWords(
    stop="espera|espere|esp[eé]rate|esp[eé]rese|para|pare|alto|basta|detente|un (momento|segundo)|momento",
    around_stop="por favor|oiga",
    declines="no (lo )?s[eé]|ni idea|prefiero no (decirlo|decir|contestar)",
    before_declining="lo siento|pues",
    after_declining="lo siento",
    asks_for_more="(qu[eé]|algo|algun[oa]|cu[aá]l|cu[aá]les|hay|tienen?|tienes|d[ií]game) (m[aá]s|otr[oa]s?)"
    "|(m[aá]s|otr[oa]s?) (opci[oó]n|opciones|horas?|horarios?|d[ií]as?|fechas?|citas?|huecos?)"
    "|l[oa]s dem[aá]s|l[oa]s siguientes|^(m[aá]s|otr[oa]s?|siga)( por favor)?$",
    turns_all_down="ningun[oa]|no me (vienen?|sirven?|van?)( bien)?",
    listens="ya veo|de acuerdo|muy bien|est[aá] bien|s[ií]|ya|vale|claro|aj[aá]|uj[uú]m?|bueno|bien|entiendo"
    "|entendido|okey|ok|eh+|dale|perfecto",
    starts_to_listen="de|muy|est[aá]",
    plain_no="no es (eso|as[ií]|correcto)|para nada|qu[eé] va|eso no|no|gracias|señora?|perd[oó]n|incorrecto",
    unfinished="y|pero|porque|de|del|el|la|las|mi|con|es|eh+",
    finished="(así|lo) es",
    asks_for_a_code=r"\b(número de|su número|código|dígitos)\b",
)

MAILBOX = MailboxWords(
    recorded="(después|despues) de(l| la| el| oír el| oír la| escuchar el) (tono|señal)|buzón de voz"
    "|número (que usted )?(marcó|marcado|al que llama)|(deje|grabe|deja) (su|tu) mensaje",
    may_be_recorded="ha(s)? llamado a|se ha comunicado|no (puedo|podemos) (atender|contestar)",
    asks_who_calls=r"qui[eé]n (habla|llama|es)\b|en qu[eé] (le |te )?puedo",
)

SPEECH = SpeechModels(
    voice="es_ES-davefx-medium",
    prompts={
        "yes_no": "Sí. No. Sí, claro. No, gracias.",
        "number": "El número: 12. 7. 40. 3. 0. 5.",
        "digits": "Los dígitos: 4 0 7 1. 9 2 5.",
        "money": "La cantidad: 12. 40,50. 300.",
        "phone": "El número: 4 0 7, 1 9 2, 5 3 8.",
        "code": "El código: K 4 B 0 7, F 9 2 M.",
        "email": "El correo: ana punto ruiz arroba gmail punto com.",
        "date": "La fecha: El lunes. El 3 de mayo. Mañana.",
        "time": "La hora: A las 9. A las 2 y media de la tarde.",
    },
)
