from flows.languages.parts.screeners import ScreenerWords

_CALLED = (
    r"(persona|numero|usuario|cliente) (a la |al |con la |con el )?que "
    r"(usted )?(llamas?|estas? \w+ndo|habla)"
)

SCREENERS = ScreenerWords(
    names_itself=r"\b(usa|utiliza|usando|utilizando|tiene) (un |el )?(servicio de )?(filtr\w+"
    r"|revision) de llamadas"
    r"|\b(usa|utiliza|usando|utilizando) (un |el )?(servicio de filtr\w+|bixby)|\bfiltrando (esta|sus"
    r"|las) llamadas?"
    r"|\b(soy|habla) (\w+ ){0,2}asistente (virtual|de llamadas|de voz|de google|automatic\w|digital)"
    r"|\brecibira una (copia|transcripcion)|\bconvertir (tu|su) voz (en|a) texto",
    demands=r"\b(graba|grabas|grabe|indica|indicas|indique|di|dices|diga|dice) (tu|su) nombre (y"
    r"|despues|tras|para)\b"
    r"|\b(grabe|graba|indique|indica) (tu|su) nombre|\b(indica|indique|di|diga|explique) el motivo de"
    r"|\b(pulse|presione|marque|oprima) (el )?\w+ para (continuar con|completar|conectar)",
    asks=r"\bquien (llama|habla|eres|es)\b|\bde parte de quien|\bmotivo de (la|tu|su) llamada|\b(tu"
    r"|su) nombre"
    r"|\bpor que (llamas?|estas? llamando)",
    connects=r"\b(ver|vere|veo|comprob\w+|compruebo|revis\w+|mir\w+) si (esta persona |la persona "
    r"|el |ella )?"
    r"(esta disponible|se encuentra|puede (atender|contestar|hablar)|esta$)"
    r"|\b(antes de|intentare|tratare de|voy a intentar) (comunicar|conectar|pasar)(te|le|lo|la)",
    takes_a_message=r"\b(deje|deja|grabe|graba) (un|su|tu) mensaje|\bnombre y (su |tu )?(numero|telefono)"
    r"|\bbuzon|\bdevolver\w* la llamada",
    holds=r"\b(su|tu) llamada es (muy )?importante|\b(su|tu) llamada (sera atendida|esta en espera)"
    r"|\bha puesto (su|tu|la) llamada en espera|\btodos nuestros \w+ (estan|se encuentran) ocupados",
    may_hold=r"\b(permanezca|permanece|mantengase|mantente|espere|espera|siga|sigue) (en (la )?linea"
    r"|a la espera)"
    r"|\bno (cuelgues?|se retire)\b",
    meanwhile=rf"^((vale|bien|de acuerdo) )?((muchas )?gracias|entendido|un momento( por favor)?)$|{_CALLED}"
    r"|\bes urgente|\b(dar|darme|decirme) mas (detalles|informacion)|\bno (esta disponible|puede atender)",
    fetches=r"\b(se|te|le) l[oa] (paso|pongo|comunico)|\b(llamar|buscar|avisar)l[oae]\b|\b(lo|la"
    r"|le) (llamo|busco|aviso)\b"
    r"|\b(ahora|ahorita|ya) (se pone|viene)|\ble paso con|\bver si (esta|se encuentra)",
    returns="hola|alo|bueno|diga|digame|vale|perdon|disculpe|ya|ya estoy( aqui)?|ya volvi|aqui estoy"
    "|sigue ahi",
)
