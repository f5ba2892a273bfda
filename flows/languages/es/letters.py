from flows.languages.parts.letters import LetterWords

LETTERS = LetterWords(
    names={
        "B": "be be_larga be_grande be_alta b_larga b_grande", "C": "ce", "D": "de", "F": "efe", "G": "ge",
        "H": "hache", "I": "i_latina", "J": "jota", "K": "ka", "L": "ele", "LL": "elle", "M": "eme",
        "N": "ene", "Ñ": "eñe", "P": "pe", "Q": "cu", "R": "ere erre", "S": "ese", "T": "te",
        "V": "uve ve ve_corta ve_chica ve_baja be_corta be_chica v_corta v_chica",
        "W": "uve_doble doble_uve doble_ve doble_u ve_doble doble_v", "X": "equis",
        "Y": "ye i_griega y_griega",
        "Z": "zeta ceta",
        "-": "guion guion_medio guion_alto raya", "_": "guion_bajo barra_baja", "/": "barra diagonal",
        ".": "punto", "@": "arroba", "+": "más", "#": "almohadilla", "'": "apóstrofo", " ": "espacio",
    },
    sounds={"C": "se", "V": "be"},
    as_in="de como como_en",
    asides="mayúscula mayúsculas minúscula minúsculas letra la_letra el_número todo_junto sin_espacios",
    spelled="se_escribe se_deletrea deletreado es o_sea",
    with_="con con_una",
    without="sin",
    name_labels="apellido apellidos de_apellido me_apellido",
    titles="señor señora señorita sr sra srta doña dra doctora el_señor la_señora",
    two_surnames=True,
    after_name="pero para por que quiero llamo necesito tengo mi gracias al_habla",
    lead_in="es sería correo electrónico mi al sí claro pues bueno vale perdón digo use usa",
)  # fmt: skip
