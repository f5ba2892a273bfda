from flows.languages.parts.letters import LetterWords

LETTERS = LetterWords(
    names={
        "A": "ay", "E": "ee", "B": "bee", "C": "cee", "D": "dee", "F": "ef eff", "G": "gee",
        "H": "aitch haitch",
        "J": "jay", "K": "kay", "L": "el ell", "M": "em", "N": "en", "P": "pee", "Q": "cue queue", "R": "ar",
        "S": "ess", "T": "tee", "V": "vee", "W": "double_u double_you", "X": "ex", "Y": "wye",
        "Z": "zed zee zedd",
        "-": "dash hyphen minus", "/": "slash forward_slash stroke", ".": "dot period point full_stop",
        "_": "underscore under_score", "+": "plus", "#": "hash", "'": "apostrophe", " ": "space",
        "@": "at at_the_rate at_the_rate_of at_sign at_symbol",
    },
    alphabet="""alpha alfa bravo charlie delta echo foxtrot fox_trot golf hotel india juliet juliett kilo lima
    mike november oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray x_ray
    yankee zulu""",
    sounds={
        "B": "be", "C": "see sea", "I": "eye aye", "K": "okay", "N": "and in & +", "O": "owe", "P": "pea",
        "R": "are our", "S": "ass", "T": "tea", "U": "you", "Y": "why", "Z": "said",
        "0": "note naught", "1": "won", "2": "to too", "3": "free tree", "4": "for fore full",
        "5": "v",  # Some listeners write a five as the Romans did.
        "8": "ate",
    },
    slips={"A": "8 eight hey", "H": "8 eight", "O": "0 zero", "8": "a h", "1": "i",
           "R": "or all", "F": "app apps"},
    examples="""adam apple baker boy cat charles david dog edward elephant frank george henry ida john king
    lincoln london mary nancy nora ocean orange paul peter queen robert roger sam sugar tom tommy union
    william yellow zebra""",
    as_in="as_in as_for for like like_in as",
    asides="capital capitals uppercase upper_case lowercase lower_case small big letter the_letter"
    " the_number all_one_word one_word no_space no_spaces all_lowercase all_lower_case all_caps all_together",
    spelled="thats that_is its it_is spelled spelt spell spelling which_is you_spell_it",
    with_="with with_a with_an with_the",
    without="without without_a without_an without_the no with_no",
    name_labels="first_name first_names last_name last_names middle_name family_name given_name surname",
    titles="mr mrs ms miss mister missus dr doctor prof professor sir madam",
    name_endings="jr sr junior senior ii iii iv",
    respellings=(
        # These endings are stressed, which tells Danielle from Daniel.
        ("(?<=...)e(?=lle$|tte$)|(?<=...)i(?=se$)|(?<=..)a(?=nne$)", "E"),
        ("^(?:kn|gn)", "n"), ("^wr|rh", "r"), ("wh", "w"), ("^geo(?=f)", "je"), ("^sean$", "shawn"),
        ("(?<=ste)ph(?=en)", "v"), ("ph", "f"), ("^mc", "mac"),
        ("ch(?=[rl])|(?<=^[mn]i)ch(?=[ao])|ck|cq", "kk"),
        ("sch", "sk"), ("sh", "S"), ("t?ch", "C"), ("^th(?=om)", "t"), ("th", "T"), ("eigh$", "ee"),
        ("igh", "I"), ("(?<=[aeiou])gh", ""), ("qu", "kw"), ("x", "ks"), ("c(?=[eiy])", "s"), ("[cq]", "k"),
        ("d?g(?=[eiy])", "j"), ("z", "s"), ("mb$", "m"), ("mp(?=[st])", "m"), ("(?<=a)l(?=m)", ""),
        ("(?<=[^aeiou])h|h(?![aeiouy])", ""),
        ("(?<=[aeiouy])([^aeiouy]+)(?:(?:ey|ie|ee|y)(?=s?$)|i$)", r"\1E"),
        ("(?<![aeiou])a(?=[^aeiouyE]es?$)", "A"), ("(?<![aeiou])[iy](?=[^aeiouyE]es?$)", "I"),
        ("(?<![aeiou])o(?=[^aeiouyE]es?$)", "O"), ("(?<![aeiou])u(?=[^aeiouyE]es?$)", "U"),
        ("(?<![aeiou])e(?=[^aeiouyE]e$)", "E"), ("([aeiouyAEIOU][^aeiouy]+)e(?=s?$)", r"\1"),
        ("a[iy]|ae|ey", "A"), ("ee|ea|ie|ei", "E"), ("oa|oe|owe?$|(?<=.)o$", "O"), ("oo|ew|ou|ue|u$", "U"),
        ("a[uw]|a(?=ll$)", "o"), ("aa", "a"), ("(?<=.)y", "i"), (r"(.)\1+", r"\1"),
    ),
    after_name="""and but calling speaking here from about for at in on to with i im ive id my is its we you
    please thanks thank""",
    lead_in="""is its thats be to on use try email mail address id me my yes ok sure so well oh and or
    not no sorry actually mean meant under put take down said was""",
)  # fmt: skip
