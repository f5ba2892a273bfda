from flows.languages.parts.phrases import CallbackPhrases, Phrases

PHRASES: Phrases = {
    "still_there": "¿Sigue ahí?",
    "opt_out": "Entendido. No volveremos a llamarle. Adiós.",
    "not_now": "Disculpe la molestia. Adiós.",
    "handover": "Le paso con una persona.",
    "take_call": "Pulse 1 para atender la llamada.",
    "no_person": "Lo siento, ahora no hay nadie disponible. He anotado su petición. Adiós.",
    "cannot_change": "Lo siento, eso no se puede cambiar en esta llamada.",
    "go_on": "Bien, ¿y el resto?",
    "no_answer": "Lo siento, no tengo la respuesta a eso.",
    "take_your_time": "Claro, tómese su tiempo.",
    "unclear": "Lo siento, me falta un dato para continuar, así que lo dejamos aquí. Adiós.",
    "trouble": "Lo siento, algo ha fallado por mi parte.",
    "goodbye": "Gracias. Adiós.",
    "opt_out_check": "Solo para confirmar, ¿quiere que dejemos de llamarle?",
    "screening": "Hola, soy un asistente automático. Quisiera hablar un momento, y puedo esperar.",
    "read_back": "Permítame comprobarlo. {answers}. ¿Es correcto?",
    "yes": "sí",
    "no": "no",
    "and": "y",
}

CALLBACKS = CallbackPhrases(
    kept="Le volveremos a llamar {when}.",
    moved="A esa hora no podemos llamar, así que le llamaremos {when}.",
    noted="He anotado que prefiere que le llamen {when}.",
    today="hoy a las {time}",
    tomorrow="mañana a las {time}",
    on="el {day} a las {time}",
    unsure="si nos es posible",
    at_one=("a las", "a la"),
    leads_a_time="el|a las",
)
