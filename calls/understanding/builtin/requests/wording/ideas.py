"""Words grouped by idea across the languages, so that what the second look learns of one serves them all."""

from .shape import any_of, compile_patterns

_WORDS = {
    "not": "no not dont never nobody no_one shouldnt without mat nahi na ni nunca jamas nadie",
    "past": "didnt wasnt havent hasnt was were did yesterday missed tha gaya aayi maine ayer han fue",
    "contact": r"call\w* ring\w* rung rang phon\w+ tele[pf]h?on\w* contact\w* dial\w* reach\w* "
    r"comm?uni[cq]\w+ "
    r"hear\w*_from in_touch hold_of robocalls? llam\w+ marca\w+ marqu\w+",
    "pester": r"(?:bother|disturb|harass|pester|spam|hound|bugg|hassl|nuisance|solicit|marketing|"
    r"telemarket)\w* "
    r"unwanted pareshan (?:molest|acos|fastidi|insist|publicidad)\w*",
    "stop": r"stop\w* quit ends? cease enough discontinue off cancel\w* disable last sick tired fed_up done "
    r"band "
    r"bas chhodo basta dej\w+ par[ae]\w+ ces[ae]n? suspend\w+ ultima acab\w+ hart[oa]",
    "remove": r"remov\w+ delet\w+ eras\w+ taken? strike scratch drop rid forget lose out_of hatao kaat bahar "
    r"(?:quit|borr|elimin|saqu|retir|olvid|tach)\w+ baja",
    "list": "lists? database records? system contacts campaigns? listas? base registros?",
    "my number": "(?:my|this|mera|yeh|mis?|este)_(?:number|name|details|data|phone|naam|numero|datos|nombre)",
    "me": r"me us mujhe nos conmigo \w+[aei][rn]me",
    "again": r"again anymore ever future further more another dobara kabhi aage phir ab mas nunca vuelv\w+ "
    "volver otra_vez",
    "you": "these your you aap aapka estas sus ustedes",
    "goods": r"orders? deliver\w+ subscription card account payments? charge\w* parcel items? product plan "
    r"bill "
    r"send\w* driver courier contract bhej\w* भेज\S* सामान saa?maa?n pedido envi\w+ mand\w+ tarjeta cuenta",
    "time": "later tomorrow today before after until when now morning evening tonight abhi baad kal pehle "
    "ahora luego tarde manana antes cuando",
    "welcome": "please_do free love happy glad welcome thanks fine sakta zaroor pueden? encanta gracias",
}

IDEAS = {idea: compile_patterns([any_of(words)]) for idea, words in _WORDS.items()}
