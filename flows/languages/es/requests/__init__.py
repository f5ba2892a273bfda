"""Requests in Spanish. `plain()` has dropped the accents."""

from flows.languages.parts.requests import RequestWords, Sign, any_of

from .callback import CALLBACK, REWORDED

CALL = any_of(
    "llam(?:e|en|es|eis) contact(?:e|en|es|eis) marqu(?:e|en|es) molest(?:e|en|es|eis) telefonee[ns]?"
)
TO_CALL = (
    r"(?:llamar|contactar|marcar|molestar|telefonear|insistir|acosar|fastidiar|joder|chingar)(?:me|nos)?"
)
CALLING = r"(?:llamando|marcando|molestando|contactando|insistiendo|hablando)(?:me|nos)?"
REMOVE = r"(?:(?:quit|borr|elimin|saqu|retir|exclu|suprim)\w*|sac(?:a|ar|an|ame|arme|arnos|ad))"
LIST = any_of("listas? listados? bases? registros? sistemas? archivos? contactos ficheros?")
HUMAN = any_of(
    "persona humano humana agente operadora? asesora? representante supervisora? gerente encargad[oa] jefe "
    "responsable alguien ejecutiv[oa] emplead[oa] atencion_al_cliente servicio_al_cliente"
)
LATER = any_of(
    r"luego despues mas_tarde manana otro_(?:dia|momento|rato) en_(?:un|una|media|otro|la|\w+_(?:minutos|"
    "horas)) al_rato dentro_de a_las por_la esta_(?:tarde|noche) el_(?:lunes|martes|miercoles|jueves|"
    "viernes|sabado|domingo) la_(?:semana|proxima) pasado"
)
LIMITS = any_of(
    "antes despues hasta ahora ahorita hoy manana durante mientras cuando tan a_est[ae]s?_horas? por_la "
    "en_la_(?:manana|tarde|noche) al_trabajo en_el_trabajo de_noche los_(?:fines|domingos|sabados) "
    "esta_semana"
)
NOT_AT_THAT_TIME = (
    rf"(?<!ni )(?<!de )(?<!desde )(?:hoy|ahora|ahorita) no me {CALL}(?! mas| nunca)|"
    rf"(?:no (?:me |nos )?{CALL}|no quiero (?:llamadas|que me {CALL})|dej\w+ de {TO_CALL}(?! ahor| hoy)) "
    rf"{LIMITS}(?!(?: ,)? (?:ni|y) ~ (?:nunca|jamas)\b)"
)
MOMENT = any_of(r"moment(?:o|ito|ico) segund(?:o|ito)s? minut(?:o|ito)s? instante ratito")

SAYS = {
    "opt_out": [
        rf"(?:no|nunca|jamas|nunca mas) (?:me |nos )?{CALL}(?! (?:al?|es[ae]|el|la|con l[oa]s?) "
        rf"(?!este|mi|esta|casa|numero|telefono|celular|movil))",
        r"no (?:me|nos) (?:hablen|escriban) mas|ya no me hablen|no insistan? mas",
        rf"(?:no|nunca|jamas|nunca mas) (?:me |nos )?(?:vuelv|volv)\w+ a (?:{TO_CALL}|hablar)",
        rf"no (?:me |nos )?(?:sig|est|and)(?:a|an|as|e|en|es) {CALLING}",
        rf"(?:dej|par)(?:a|e|en|es|ad|ar|aran|en ya|a ya|e ya) de (?:{TO_CALL}|hacer\w* ~ llamadas)",
        r"no (?:quiero|deseo|queremos|me interesan?|autorizo|acepto) "
        r"(?!el |un )(?:\w+ ){0,4}(?:llamadas?|ser (?:contactad|llamad|molestad)[oa])",
        r"no (?:quiero|deseo) (?:volver a )?saber (?:nada )?(?:mas )?de (?:ustedes|vosotros|su empresa)",
        rf"no (?:quiero|deseo|autorizo) que (?:me |nos )?(?:{CALL}|(?:vuelv|volv)\w+ a {TO_CALL}|"
        rf"sig\w+ {CALLING})",
        r"no (?:me |nos )?(?:llamar[ae]n|llamasen|contactar[ae]n|volvieran a llamar)",
        r"(?:no mas|basta(?: ya)? de|ya basta con|cancelen|paren|cesen|suspendan|detengan) ~ "
        r"(?:llamadas|llamar\w*)",
        rf"(?:{REMOVE}(?:me|nos)|(?:me|nos) (?:\w+ )?{REMOVE}|"
        rf"{REMOVE} (?:mi|mis|este) (?:numero|nombre|telefono|celular|movil|datos)) ~ de ~ {LIST}",
        rf"(?:{REMOVE}|olvid(?:e|en|a|ense|ese|ate)(?: de)?|bloquee\w*) (?:mi|este|mis) "
        rf"(?:numero|telefono|celular|movil|datos|contacto)",
        r"lista (?:robinson|de no llamar|de exclusion)|registro no llame",
        r"(?:de baja|la baja) ~ (?:llamadas|listas?|base)|dej\w+ (?:en paz|tranquil[oa])",
        r"(?:retiro|revoco) ~ (?:consentimiento|permiso|autorizacion)",
        rf"prohib\w+ ~ (?:{CALL}|{TO_CALL})|abstenga\w* de {TO_CALL}|sea la ultima (?:vez que|llamada)",
        r"no (?:quiero que )?se (?:comuniquen?|pongan? en contacto|"
        r"vuelvan? a (?:comunicar|poner en contacto))",
        r"no (?:recibir|me (?:hagan?|manden?|envien?)) ~ llamadas|no me (?:busquen?|hablen?) mas",
        r"(?:hart[oa]s?|cansad[oa]s?) de ~ (?:llamadas|llamen)",
        r"(?:si|como) (?:me )?(?:vuelv\w+ a llamar\w*|llaman otra vez|siguen llamando\w*) ~~ "
        r"(?:denunci\w+|demand\w+|policia|report\w+|abogado|queja)",
        rf"(?:dejar|parar|dejan|dejaran?|dejarian?|dejasen|por que no (?:dejan?|paran?)) de {TO_CALL}",
        rf"de no (?:volver a )?{TO_CALL}|no (?:hace falta|es necesario) que (?:me )?vuelv\w+ a {TO_CALL}|"
        rf"nadie ~ me (?:vuelva a llamar|llame)",
        rf"(?:ni|no) se (?:le|les|te) ocurra (?:volver a )?{TO_CALL}|no tienen? ~ permiso para {TO_CALL}",
        rf"no quiero (?:estar|seguir) en (?:su|sus|vuestra) {LIST}|olvid\w+se de mi ,|"
        rf"(?:borr|desuscrib)[ae]n?me ,",
        r"(?:contact|comuni[cq])\w+ ~ (?:solo|unicamente) por (?:escrito|correo|carta)|"
        r"(?:solo|unicamente) ~ (?:contact|comuni[cq])\w+ ~ por (?:escrito|correo|carta)",
        r"no usen? mas (?:este|mi) (?:numero|telefono)",
        r"(?:ya estuvo|ya esta|suficiente) (?:\w+ )?(?:de|con) ~ llamadas",
    ],
    "person": [
        rf"(?:hablar|comunicar\w*|platicar|contactar) con ~ {HUMAN}",
        rf"(?:pas|comuni[cq]|transf|pon|conect)\w+(?: \w+)? (?:con|a|al) ~ {HUMAN}",
        rf"(?:quiero|necesito|prefiero|deme|atienda) (?:a )?(?:un|una|al|el) {HUMAN}|atienda alguien",
        r"no quiero hablar con ~ (?:maquina|robot|grabacion|bot|computadora)",
        r"(?:hay|tienen) (?:alguien|alguna persona|un humano) ~~ (?:atender\w*|atienda|hablar)",
    ],
    "wrong_number": [
        r"numero (?:equivocado|incorrecto|erroneo)|equivoc\w+ de (?:numero|persona|telefono)",
        r"(?:se ha|se han|esta usted|te has) equivocad[oa]|se equivoc[oa]|"
        r"aqui no (?:vive|hay nin\w+|trabaja)|no vive aqui",
        r"nadie (?:\w+ )?con ese nombre|no conozco a (?:nadie|ningun\w*|esa persona)",
        r"no soy (?:la persona|esa persona|yo ,|quien)",
    ],
    "not_now": [
        NOT_AT_THAT_TIME,
        rf"(?:llam|marc|marqu|habl|intent)(?:a|e|en|ar|as|amos|arme|ame|eme|enme|elo)(?: \w+)? {LATER}",
        r"(?:vuelv[ae]|vuelvan|volver) a llamar\w*|no puedo (?:hablar|atender\w*)|"
        r"(?:mal|no es (?:un )?buen) momento",
        r"(?:estoy|ando|voy) (?:muy |un poco |algo )?(?:ocupad[oa]|manejando|conduciendo|trabajando|"
        r"comiendo|liad[oa]|en (?:una |el )?(?:reunion|junta|trabajo|clase))",
        r"(?:ahora|ahorita)(?: mismo)? no (?:puedo|tengo tiempo|esta)|no tengo tiempo|no se encuentra",
    ],
    "repeat": [
        r"repit\w+|repetir\w*|(?:como|que) (?:dijo|dice|dijiste|dices|ha dicho|has dicho|decia)(?= ,|"
        r" perdon| usted)",
        r"no (?:le |te |lo |la |se )?(?:he )?(?:escuch|oig|oi|oye|entend)\w*|se (?:corta|corto|entrecorta)",
        r"mas (?:despacio|alto|lento|fuerte)|(?:dec|dig|dim)\w+ (?:otra vez|de nuevo)",
        r"entrecort\w+",
    ],
    "wait": [
        rf"(?:(?:esper\w+|dame|deme|permitame) )?(?:un|unos) {MOMENT}|momentito",
        r"esper(?:a|e|ame|eme|ate|ese)(?: tantito)?|aguarde|no cuelgue|permitame",
        r"dej(?:a|e)me (?:ver|buscar\w*|revisar|mirar|pensar\w*|checar|comprobar\w*|preguntar\w*|"
        r"consultar\w*)",
        r"(?:se|te) l[oa] (?:paso|comunico|pongo)|(?:ahora|ahorita|ya) (?:se pone|l[oa] llamo)|"
        r"voy a (?:buscarl|llamarl)[oa]",
    ],
    "question": [
        r",(?: (?:y|pero|si|oiga|oye|perdon|disculpe|bueno|a|de|en|por|para|con|hasta)){0,3} "
        r"(?:cuando|cuant[oa]s?|donde|quien|quienes|cual|cuales|como|que) \w+",
        r",(?: (?:y|pero))? (?:se puede|tienen|aceptan|hay que|eres|es usted|tengo que|incluye) \w+",
        r"(?:quiero|quisiera|queria|gustaria|necesito) saber|(?:puede|podria|puedes) decir\w*|una pregunta",
        # With an amount or a day, it is an offer: "puedo pagar cincuenta".
        r",(?: (?:y|pero))? puedo (?:pagar(?=(?:l[oa])? (?:con|en|por|a) )|"
        r"cambiar|devolver|saber|recoger)\w*",
    ],
}

HARMLESS = {
    "opt_out": [
        NOT_AT_THAT_TIME,
        r"(?:no me llame[sn]?|dej\w+ de llamarme) "
        r"(?:senor\w*|don|dona|asi|de usted|por mi|carino|mentiros[oa])",
        rf"(?<!por que )no (?:me |nos )?(?:quiero (?:que (?:me )?)?)?(?:{REMOVE}|dej\w+ de \w+|bloquee\w*|"
        rf"olvide\w*)",
        rf"(?:repartidor|mensajero|conductor|tecnico|chofer) (?:que )?no (?:me )?{CALL}",
        r"no (?:llame[sn]?) (?:al timbre|a la puerta|a mi \w+)|no (?:me )?marque[sn]? (?:la|el|como)",
        r"lista de (?:espera|invitados|la compra|compras)|no quiero perder\w*|"
        r"yo no (?:llame|marque|contacte)",
        r"no (?:me )?(?:llame|contacte|marque) (?:yo|porque|por que|ayer)|no (?:se|te) molest\w+",
        rf"(?:repartidor|mensajero|conductor|tecnico|chofer) ~ no (?:me )?{CALL}",
        r"(?:no|nunca|nadie) (?:me |nos |se )?(?:han? |habian? )?(?:llam|contact|comunic)(?:aron|o|ado|"
        r"aste)|se llam[ae]",
        rf"(?:si|no (?:dije|digo|he dicho) que) no me llam\w+|"
        rf"(?:tuve|tengo|voy a) (?:que )?dejar de {TO_CALL}|sin contacto",
        r"no me llame[sn]? \w+ (?:, )?(?:me llamo|mi nombre|llamame|llameme|soy)|"
        r"numero (?:viejo|anterior|antiguo)",
    ],
    "person": [
        r"no (?:necesito|quiero|hace falta) (?:hablar con|que me pase\w* con) ~ " + HUMAN,
        r"no me (?:pase|transfiera)\w*|hablar con mi",
    ],
    "wrong_number": [r"(?:di|puse|dije|escribi) (?:el|un) numero \w+|me (?:he )?equivo\w+"],
    "not_now": [
        r"(?:repartidor|mensajero|conductor|tecnico) ~ llam\w+",
        r"ocupad[oa] (?:, )?(?:pero|el|ese|manana)",
        r"(?<!me )no llame antes ,",
        r"llam\w+ cuando (?:llegue|salga|este)\w*",
    ],
    "repeat": [
        r"(?:le|te) repito|repito|repetir (?:el|mi) pedido|no (?:hace falta|necesita) (?:que )?(?:lo )?rep\w+"
    ],
    "wait": [r"(?:de|en|la) espera"],
    "question": [
        r"(?:como|cuando|donde) (?:no|quiera\w*|pueda\w*|sea|usted|siempre|guste)|por que no|cuanto antes",
        r"(?<!por )que (?:el|la|los|si|no|bien|bueno|va|tal|sea|me|lo|venga|pena)",
        r"(?<=segundo , )que|(?<=momento , )que",
    ],
}

HINTS = {
    "opt_out": r"llam(?!o\b)\w+|molest\w+|contact\w+|acos\w+|marca(?:r|ndo)\w*|marqu\w+|este numero|baja|"
    rf"basta|paz|mi numero|mis datos|harto|harta|{REMOVE}|{LIST}|comuni[cq]\w+|telefon\w+|insist\w+|"
    r"publicidad|fastidi\w+|olvid\w+|ustedes|nunca mas|desuscri\w+|me busquen|buscarme|me vuelvan",
    "person": f"{HUMAN}|maquina|robot",
    "not_now": r"ocupad\w+|luego|mas tarde|ahora|ahorita|momento|rato|estoy|llam(?!o\b)\w+|otro dia|prisa|"
    r"no esta|despues|hablamos|intent\w+|hablemos|hablar",
    "language": "idioma|lengua",
    "repeat": r"otra vez|de nuevo|escuch\w+|entiendo|oigo|decir\w*|oir|vez mas|ruido|pregunto",
    "wait": rf"esper\w+|dejame|dejeme|voy a (?:buscar|ver|mirar)\w*|voy por|permit\w+|no corte|{MOMENT}",
    "question": "cuando|cuant[oa]s?|donde|quien|cual|como|saber|duda",
    "wrong_number": r"equivoc\w+|nombre|conozco|no soy|no vive|numero|confund\w+|error|no se quien|busca a|"
    "marco mal|ya no es|nadie",
}

ALONE = {
    "opt_out": "no llamar",
    "person": "(?:un |una )?(?:agente|operadora?|humano|asesor|representante|persona(?: real)?)",
    "not_now": "(?:ahora|ahorita) no|mas tarde|luego|en otro momento|equivocado",
    "repeat": "como|que|mande|perdon|disculpe|hola|alo|oiga|otra vez|de nuevo|no entiendo|me (?:oye|"
    "escucha)s?",
}

SIGNS: dict[Sign, str] = {
    "filler": "por favor|porfa|pues|este|eh|gracias|senor|senorita|perdon|a ver|mejor",
    "answer": "uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|doce|quince|veinte|hoy|manana|lunes|"
    "martes|miercoles|jueves|viernes|sabado|domingo",
    "verdict": r"si|mejor|digo|cancel\w+",
    "errand": "que|voy|vuelvo|estoy|el|busco|tengo|lo|la|mi|puerta|cojo|llaman",
    "proposal": "puede ser|podria ser|podemos|le (?:va|viene|parece)|tienen? (?:algo|hueco|lugar)|se puede|"
    "que tal",
    "instruction": r"(?:puede|pueden|podria|puedes) (?:cancelar|confirmar)\w*",
    "about_agent": "maquina|grabacion|persona real|quien (?:habla|es|llama)",
    "switch": r"habl\w+|cambi\w+|prefier\w+|seguir|continu\w+|idioma|entiendo|dig\w+|decir\w*|explic\w+|"
    r"atend\w+|atien\w+",
    "switch_filler": "en|puede|ser|solo|si|se|quiero",
    "other_language": r"(?:cambi\w+|otro) ~ idioma",
    "not_a_switch": "como se dice|profesora?|clases?|curso",
    "refusal_before": "no(?: (?:hablo|entiendo|se|me|hable|hables|en|bien|mucho|muy|el|nada|de|"
    "quiero)){1,5} @",
    "refusal_after": "@ (?:no es|es (?:muy )?malo)",
    "invites": r"(?:puedo|podemos) ayudar\w*|algo mas|motivo de",
    "asks_when": "cuando|que (?:dia|hora|fecha)",
    "asks_number": "numero",
    "asks_language": "que idioma",
    "asks_job": "cargo|puesto|profesion|se dedica",
    "offers": "le gustaria|le interesa",
    "about_calling": r"llam(?!o\b)\w+|hablar|marque\w*",
    "cannot_talk": "ahora|ahorita|manejando|conduciendo",
    "interruption": "para|pare|basta|alto|si",
    "joint": "y|pero|asi que|ya",
    "wish": r"(?<!no )(?:necesito|quiero|quisiera|queria|me gustaria|llamo (?:para|por))|(?:puede|pueden|"
    r"podria)"
    r"(?! (?:llam|marc|ser)\w*)|,(?: (?:y|pero|tambien|ademas))? (?:cancel|cambi|envi|mand|reserv)[ae]\w*",
    "own_matter": "(?:mis?|me|tengo)(?! nombre| llamo)",
    "trouble": r"no (?:me |se )?(?:han? )?(?:funciona|lleg|carga|conecta|enciende|va\b)\w*|rot[oa]s?|"
    r"averi\w+|mal|cobrado",
    "rhetorical": "entendido|(?:queda|quedo|esta) claro|cuantas veces|(?:consiguieron|sacaron) mi numero",
    "relayed": r"(?:diga|digale|dile|pida|pidale|pidele|avise|avisele) (?:\w+ ){0,5}$",
    "parting": r"(?:llam|marc|marqu|intent)\w+|luego|despues|mas tarde|otro (?:dia|momento|rato)|"
    "(?:ahora|ahorita) no(?! puedo hablar)|hablemos|hablamos",
    "names_calls": r"(?:llam|marc|marqu|contact|molest|acos|telefon|comuni[cq]|insist|fastidi|habl|busc|"
    rf"busqu|jod|ching|olvid)\w+|{LIST}|numero|celular|movil|datos|en paz|tranquil[oa]|saber",
    "condition": r"si (?:yo |les? |lo |ya )?(?:pago|pagamos|pague|acepto|firmo|compro|cancelo|no contesto)|"
    r"(?:cuando|en cuanto|una vez que) (?:les? |lo )?pague|a menos que|salvo que",
    "bargain": r"(?:voy a pagar\w*|pagare|les? pago)",
    "elsewhere": r"(?:numero|telefono|celular|movil) (?:viejo|anterior|antiguo|fijo|del? (?:trabajo|casa|"
    r"la oficina|mi \w+))|(?:otro|antiguo|viejo) (?:numero|telefono)|al (?:fijo|trabajo)|a mi (?:madre|padre|"
    r"mama|papa|espos[oa]|hij[oa]|jefe)|bloque\w+|de (?:mi|la) (?:cuenta|reserva|poliza)|del pedido",
    "redirect": r"(?:numero|el) nuevo|nuevo numero|(?:llam|marqu)\w+ (?:mejor )?al (?:celular|movil|otro)",
    "asks_for_time": r"(?:buen|mal) momento|(?:tienes?|tengo) ~ (?:minutos?|momento|tiempo)|puede hablar",
    "asks_message": "mensaje|recado|pregunta",
    "booking": r"lunes|martes|miercoles|jueves|viernes|sabado|domingo|manana|citas?|reserv\w+|visita|entrega|"
    "turno|clase",
    "about_number": "numeros?",
    "address": "avenida|calle|plaza|paseo",
}

REQUESTS = RequestWords(
    grammar="yo mi mis usted ustedes quiero quisiera queria necesito puedo puede pueden podria tengo tiene "
    "tienen es esta estoy estan soy fue sera hay que cuando cuanto donde como quien cual pero porque para "
    "por con lo le se si muy mas ya todavia aun gracias favor bien ahora hoy manana pedido gustaria prefiero "
    "voy va eso esto un una nada algo tambien entiendo hablo llega claro bueno parece viene mejor sus su "
    "cambiar cancelar pagar hacer saber dice vamos creo",
    language_names={"castellano": "es"},
    backing=r" (?:el|la|los|las|del?|en|al|me) ",
    says=SAYS,
    harmless=HARMLESS,
    hints=HINTS,
    alone=ALONE,
    signs=SIGNS,
    ideas={
        "not": "no ni nunca jamas nadie",
        "past": "ayer han fue",
        "contact": r"llam\w+ marca\w+ marqu\w+",
        "pester": r"(?:molest|acos|fastidi|insist|publicidad)\w*",
        "stop": r"basta dej\w+ par[ae]\w+ ces[ae]n? suspend\w+ ultima acab\w+ hart[oa]",
        "remove": r"(?:quit|borr|elimin|saqu|retir|olvid|tach)\w+ baja",
        "list": "listas? base registros?",
        "my number": "(?:mis?|este)_(?:numero|datos|nombre|number|data|phone)",
        "me": r"me nos conmigo \w+[aei][rn]me",
        "again": r"mas nunca vuelv\w+ volver otra_vez",
        "you": "estas sus ustedes",
        "goods": r"pedido envi\w+ mand\w+ tarjeta cuenta",
        "time": "ahora luego tarde manana antes cuando",
        "welcome": "pueden? encanta gracias",
    },
    callback=CALLBACK,
    reworded=REWORDED,
)
