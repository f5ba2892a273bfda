from flows.languages.parts import answers

_RELATION = (
    "(?:espos[oa]|marido|mujer|pareja|novi[oa]|hij[oa]|madre|padre|mama|papa|herman[oa]|ti[oa]|abuel[oa]"
    "|niet[oa]|sobrin[oa]|prim[oa]|viud[oa]|amig[oa]|vecin[oa]|companer[oa]|cuidadora?|secretari[oa]|asistente"
    "|suegr[oa]|cunad[oa]|familiar)"
)

ANSWERS = answers.AnswerWords(
    signs="""el las los del quiero somos por para gracias favor manana tarde noche personas dos tres cuatro
    cinco seis siete ocho nueve diez veinte necesito que es""",
    rewrites={"sí": "yes"},  # Without its accent, it is also "if".
    negator="no",
    never_zero="oh o",
    decimal_comma=True,
    common=answers.CommonWords(
        yes="sip|si", no="no", bare_no="no", negations="no nunca",
        small="""el la los las un una de del al en con por para y o es son que cual cuanto cuantos cuantas
        su sus mi tu le lo se usted quiere quiero desea""",
        filler="hola bueno pues este oiga diga gracias", the="el|la", my="mi", of="de|del", and_="y",
        but="pero",
    ),
    asides=answers.AsideWords(
        doesnt_know=r"no (?:lo )?se(?= ,| \?|$| (?:si|que|cual|cuant\w+|cuando|la|el|todavia|aun|bien"
        r"|decir\w*|exactamente)\b)|no lo se|ni idea|no tengo (?:ni )?idea|no (?:me acuerdo|(?:lo )?recuerdo"
        "|sabria)|no estoy (?:muy )?segur[oa]|quien sabe",
        wont_say=r"(?:prefiero no|no (?:quiero|voy a)) (?:decir|contestar|responder|dar|compartir)\w*"
        "|sin comentarios",
        unsure="quizas?|tal vez",
        again=r"repetir\w*|repita|no (?:le |te |lo )?(?:entiendo|entendi|oigo|escucho|escuche)|^mande"
        r"|^(?:como|perdon) \?",
        hold_on="un (?:momento|momentito|segundo|minuto)|esper[ae]|dej[ae]me (?:ver|pensar)",
        while_waiting="por favor deme dame", someone_else="hablar con (?:una persona|alguien|un agente)",
        before_question="y|pero", opens_question="por que|quien|cuando|donde|cuanto|cual",
        only_asking="por que",
    ),
    yes_no=answers.YesNoWords(
        means_yes=r"como no|por que no(?= ,| \?|$)|(?:no hay|sin|ningun) problema|por supuesto(?! que no)"
        "|desde luego(?! que no)|de acuerdo(?<!no estoy de acuerdo)|sin duda|asi es|eso es(?= ,|$)"
        "|con gusto|adelante",
        means_no="^nada(?= ,|$)|ni hablar|para nada|de ninguna manera|en absoluto|ni loc[oa]|que va(?= ,|$)"
        "|tampoco|nunca|jamas",
        maybe="quizas?|tal vez|a lo mejor|depende|puede (?:ser|que)|mas o menos|ya veremos|pensarlo|solo si",
        guess="creo que|supongo",
        agrees="""claro vale correcto exacto exactamente perfecto bien dale cierto verdad verdadero genial
        seguro confirmo acepto listo obvio venga excelente efectivamente afirmativo sale okis estupendo""",
        disagrees="mal incorrecto incorrecta falso equivocado equivocada negativo",
        glue="""es esta estoy eso esto todo muy me parece suena que si asi creo lo por favor gracias senor
        senora pues la va""",
        certain="correcto", yes_alone="bueno|por favor", strong="claro|vale|perfecto|esta bien",
        settled="bueno(?: ,)?$", wanting="quiero|puedo|interesa|creo", if_="si",
        surely_if="si (?:no|usted|hay|fuera|acaso|puede|pudiera|es que)", content="estoy bien",
        second_thought="perdon|digo|mejor|bueno|espera", insisting="yes lo quiero",
        reservation="pero|excepto|salvo|aunque",
        change=r"cambi\w+|mal|mejor|equivocad[oa]|incorrect[oa]|en (?:vez|lugar) de|no es",
        no_change=r"(?:no|sin|nada) (?:\w+ ){0,2}(?:cambi\w+|mal)", cancel=r"anul\w+",
        go_on="bueno|digame|dime|cuenteme", grudging="rapido",
        refusing=r"no gracias|\w*interesa\w*|no (?:\w+ )?(?:quiero|necesito)",
        no_objection="ningun|sin|bien", wants_it="lo quiero|la quiero|me interesa|me encantaria|me gustaria",
        done="ya", checking="correcto", offering="quiere|desea|gustaria", keeping="pedido|todavia",
        minding="le (?:importa|molesta)|problema",
        asks_who="(?:hablo|hablando|hablar|me comunico) con(?: (?:el|la)(?= senora?| sra?))?",
        may_ask_who="es usted|usted es|eres",
        mans_title="senor|sr|don", womans_title="senora|senorita|sra|dona",
        relation=_RELATION, is_them="soy yo|(?:con )?(?:el|ella) habla(?= ,|$)|(?:el|la) mism[oa]|"
        "al habla|servidora?",
        names_self="me llamo|mi nombre es|soy|habla(?: con)?", no_name="yo|ella|mism[oa]|quien",
        stands_in=f"(?:soy|habla(?: con)?) (?:su|el|la|una?) {_RELATION}|su {_RELATION}(?= ,|$)",
        third_person="no (?:se encuentra|esta(?= ,|$| en| aqui| ahor))|fallecio|murio|salio|(?:el|"
        "ella) (?:no|esta)",
        absent="no (?:esta|se encuentra)|fallecio|murio|salio|trabajando",
        after_subject="no|esta|ya",
        fetches="(?:se|te) l[oa] (?:paso|comunico|pongo)|se pone|voy a (?:buscarl|llamarl)[oa]",
        acknowledges="vale|bueno",
    ),
    read_back=answers.ReadBackWords(
        called={"time": "horario", "number": "cantidad|numero", "address": "calle|avenida"},
        approved="bien|correct[oa]", clock_time=r"las \d", offers_words="es(?! incorrect| correct| mal)",
    ),
    cues=answers.CueWords(
        excluding="ni|excepto|menos|salvo|sin|en vez de|en lugar de",
        after_excluding="el|la|las|los|de|en|mi",
        unavailable="no (?:puedo|quiero|podre|estoy|estare|tengo|me|es|son|era|necesito)",
        ends_refusal="pero", refused_after="no (?:puedo|me|estoy|estare|podre|quiero|es|sirve)",
        correction="perdon|perdona|digo|mejor|quise decir|quiero decir|disculpe|espera|espere|sino|mas bien",
        change=r"cambi\w+", or_="o|u|quizas?", joint="a|y", from_="desde|del", until="hasta|al",
        before_end="el|la|las|mi", asks_start="desde|empieza", asks_end=r"hasta|regres\w+",
    ),
    choice=answers.PickWords(
        option="opcion|numero", last="ultim[oa]", after_place="opcion|por favor",
        no_pick="cualquiera|ningun[oa]|ambos|ambas|da igual|los dos", comparing="diferencia|que es|cuanto",
    ),
    number=answers.CountWords(
        units={
            "people": "personas?|adultos?|ninos?|amigos?|boletos?|entradas?", "money": "pesos?|dolares",
            "nights": "noches?|dias?", "rooms": "habitacion(?:es)?|cuartos?", "baths": "banos?",
            "years": "anos?", "spans": "semanas?|mes|meses|horas?|minutos?",
        },
        asks={"people": "somos|seran", "years": "edad"}, minus="menos",
        currency="(?:euros?|pesos|dolares)(?: con)?", cents="centavos?|centimos?", with_cents="con",
        fractions={2: "medios?", 3: "tercios?", 5: "quintos?", 8: "octavos?", 10: "decimos?"},
        means={2: "1 par", 0: "ningun[oa]?|nadie"}, out_of="sobre|de", me="yo|mi", only="solo(?: para)?",
        plus="y", partner="espos[oa]|marido|mujer|pareja|novi[oa]|amig[oa]", others="amigos?",
        adults="adultos?", children="nin[oa]s?", people={1: "yo sol[oa]"}, party_of="mesa para|somos",
        article="un|una|uno", after_article="segundo|minuto|poco|pregunta", joint="o",
        limit_before="mas de|menos de", hour_before="las",
    ),
    numeral=answers.NumeralWords(
        ordinal_ending=r"(?:ro|er)\b", point="punto coma", half="medio media", and_a_half="y medio",
        tens_joint="y", a_second="(?:un|1) segundo",
    ),
    date=answers.DayWords(
        near={
            2: "pasado manana", -2: "anteayer|antier|antes de ayer", 0: "hoy|esta (?:manana|tarde|noche)",
            1: "(?<!la )manana", -1: "ayer|anoche",
        },
        feasts={
            (12, 24): "noche ?buena", (12, 25): "navidad", (12, 31): "noche ?vieja|fin de ano",
            (1, 1): "ano nuevo", (1, 6): "dia de (?:los )?reyes", (2, 14): "san valentin",
            (5, 1): "dia (?:internacional )?(?:del trabaj(?:o|ador)|de los trabajadores)",
        },
        easter={-2: "viernes santo", 1: "lunes de pascua", 0: "(?:domingo de )?pascua"},
        thanksgiving={0: "accion de gracias", 1: "viernes negro"}, days={1: "dias?", 7: "semanas?"},
        months={1: "mes|meses", 12: "anos?"}, ambiguous="ago", short_month=r"(?<=\d )ago", this="este",
        coming="esta", next="proxim[oa]|siguiente|que viene|entrante", last="pasad[oa]|anterior",
        noun_first="semana|mes", after_weekday="que viene|proximo|pasado(?! manana)", week_on="en 8",
        final="ultimo", month_end="ultimo dia|fin", of="del mes de|de|del", before_day="dia",
        month_then_day="el", week_then_day="el", article="el|el dia|del|al", behind_weekday="(?<=el )",
        hour_after="de la|y", counted="personas", in_="en|dentro de", ago_before="hace", later="despues",
        limit_before="despues del?|antes del?", other="(?<!el )otr[oa] (?:dia|fecha|momento|hora|semana)",
        past=r"fue|naci\w*|compr[eo]|pague|llego|recibio?|ocurrio|hizo", birth="nacimiento|nacio",
    ),
    time=answers.ClockWords(
        parts={"am": "(?<=la )manana|esta manana|madrugada", "pm": "tarde|mediodia", "night": "noche"},
        meals={"am": r"desayun\w+", "pm": "cenar?|almuerzo|comer"}, greeting="buenas",
        hours={12: "mediodia", 0: "medianoche"}, minutes={15: "cuarto", 30: "media"}, hour="horas?",
        clock_before="las|a la|es la", always_hour="las", clock_after="en punto|horas",
        after_hour="horas?|en punto", before_part="de la|por la|en la|del|de|esta", after_part="a|sobre|las?",
        inner_part="de la|del", to="para las?", plus="y|con", minus="menos",
        in_="(?:en|dentro de)(?: un[ao]s)?", half_an="media", and_a_half="y media",
        not_counted="o|por|esta|el", limit_before="(?:despues de|antes de|entre)(?: las?)?",
    ),
    text=answers.TextWords(
        sorts={
            "reason": "motivo|razon|por que", "email": "correo", "phone": "telefono|celular",
            "code": "numero|codigo", "address": "direccion|domicilio", "company": "empresa",
            "place": "ciudad", "name": "nombre|apellido|llama", "day": "dia|fecha", "time": "hora",
        },
        asks_for={"number": "cuant[oa]s?", "date": "cuando|que (?:dia|fecha)", "time": "hora|cuando"},
        open_question="que|cual|como|donde", asks_opinion="como", invites_question="pregunta|ayudar",
        other_talk="quiero", same="(?:la|el) mism[oa]", personal="prefiero",
    ),
    raw=answers.RawWords(
        opening="sí|claro|pues", before_comma="bueno|vale|hola|este|si", lead_in="es|ser[ií]a|es que",
        introductions={
            "name": "me llamo|mi nombre es|soy|habla", "place": "vivo en|estoy en|soy de|en",
            "address": "vivo en", "company": "trabajo (?:en|para)", "reason": "porque",
        },
        marks={
            "place": "vivo en|soy de", "address": "vivo en",
            "company": "trabajo (?:en|para)", "reason": "porque",
        },
        capital="[ÁÉÍÓÚÑ]",
        particle="de", own="mi|el|la", is_="es", their="su", ends_value="y|pero", after_comma="mi",
        ends_name=r"[,.]? y mi\b", closing="por favor|gracias", i_mean="digo|perdón|quiero decir",
        signs={"@": "arroba", ".": "punto", "-": "guion"},
    ),
)  # fmt: skip
