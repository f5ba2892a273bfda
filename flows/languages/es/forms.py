from flows.languages.parts.forms import FormWords

FORMS = FormWords(
    new_clause="y|pero|porque|asi que|tambien|aunque",
    title="dra|doctora|sr|sra|senor|senora|senorita|don|dona",
    idle="""favor vale bien unos unas como sobre total mejor seria sean sea somos seremos esta solo entonces
    quizas""",
    offering=r"quier[oe]|quisiera|queria|queremos|necesit\w+|gustaria|prefier\w+|reserv\w+|puedo|podria"
    r"|podemos|por favor|mejor|que sean?|pagare|voy a",
    wishing="puede|podria|quiere|desea|gustaria|prefiere|conviene|pagara|va a|viene bien",
    someone_elses="mi|mis|su|sus|ella", own_terms="presupuesto|limite|maximo|grupo|familia|preferencia",
    telling="gano|debo|cobro|trabajo|me pagan|(?:renta|alquiler|sueldo) es|cumple|llame|perdi|la ultima vez",
    concluding="asi que|entonces",
    telling_after="en (?:el banco|mi cuenta)", enquiring="abren|cierran|estan abiertos|por que|cuanto",
    changing=r"mejor|en realidad|cambi\w+|quise decir|queria decir|que sean?|en (?:vez|lugar) de|mas bien"
    "|me equivoque|pensandolo",
    changing_after="mejor", mending="perdon|perdona|digo|disculpe|espere|espera",
    replacing=r"quise decir|queria decir|cambi[ae]lo|me equivoque|(?:perdon|no|mejor) (?:, )?que sean?",
    roles={
        "start": r"empie[zc]\w+|empez\w+|inicio|recog\w+|recoj\w+|entrada|origen|ida",
        "end": r"termin\w+|fin|regres\w+|vuel(?:ta|v\w+)|volv\w+|devol\w+|destino",
        "arriving": r"lleg\w+|entrada|entramos|destino",
        "leaving": "sal(?:ida|go|imos|e|en|ir)|nos vamos|me voy", "birth": r"naci\w*",
    },
    asks_side={"start": "desde|de donde", "end": "hasta|a ?donde"},
    before_start="desde|del?", before_end="hasta", towards="al?|hacia|adonde", between="entre(?: las?)?",
    before_count="para|somos|seremos", evening_out="mesa",
    asks_place="donde|adonde|lugar|destino|origen", asks_person="quien|nombre|apellido",
    asks_own="su nombre|se llama|hablo|a nombre", asks_other="con quien (?!hablo)\\S+|nombre del?(?! quien)",
    my_name="me llamo|mi nombre es|a nombre de", i_am="soy|(?:le )?habla",
    their_name="se llama", before_other="con|para|ver a",
    before_place="en", being_at="est(?:oy|amos) en",
    family_name="apellidos?",
    going=r"ir|voy|vamos|viaj\w+|vuelo|volar|llev\w+|boletos?|billetes?|envi\w+",
    ends_phrase="al?|en|para|por|con|desde|hasta|gracias", before_subject="por|porque|para|sobre",
    extremes={
        "first": "(?:el|la|lo) (?:de )?mas (?:temprano|temprana|pronto)|lo antes posible|cuanto antes",
        "last": "(?:el|la|lo) (?:de )?mas tarde|mas tardi[oa]", "least": r"mas (?:barat|pequen|cort)[oa]",
        "most": "mas (?:car[oa]|grande|larg[oa])",
    },
    day_parts={"morning": "(?:(?<=la )|(?<=esta ))manana", "afternoon": "(?<!mas )tarde", "evening": "noche"},
    day_after="(?:el|al) dia (?:siguiente|despues)(?= ,|$)", before_time="antes de(?: las?)?",
    same_day="mismo dia", after_time="despues de(?: las?)?",
)  # fmt: skip
