from flows.languages.parts.screeners import ScreenerWords

_CALLED = (
    r"(person|party|number|subscriber|customer|user) (that )?you ?(are |re |have |ve )?"
    r"(dial+ed|dial+ing|called|calling|want|(speaking|talking) (with|to)|trying to (reach|call))"
)
_THEM = r"(they|he|she|(this|the|that) person|(?!(i|we|it|that|this|there|tomorrow|\w+day)\b)\w+)"
_CALLING = r"you ?(are|re)? (calling|ringing)"

SCREENERS = ScreenerWords(
    names_itself=r"\b(uses|using|has|by|reached) (a |an |the |their )?(\w+ )?"
    r"(call (screen|block|filter|guard|protect)\w*|screening (service|assistant|app|feature)"
    r"|spam (filter|block)\w*)"
    r"|(?<!am )(?<!i m )(?<!was )(?<!been )\bscreen(s|ing) (this|your|their|his|her|all|incoming"
    r"|unknown) calls?"
    r"|\bcalls? (to this \w+ )?(is|are|will be) (being )?screened"
    r"|(?<!if )(?<!is )\b(i m|i am|this is|you ve reached|you have reached) (\w+ ){0,4}"
    r"(call(ing)? assist(ant)?|(virtual|voice|automated|digital|ai|smart|phone|screening) (assistant"
    r"|receptionist)"
    r"|(google|truecaller|hiya|samsung|galaxy) (\w+ )?assistant|bixby)\b"
    r"|\b(using|uses) (bixby|an? (automated|ai) voice)|\bconvert\w* (your|what you) \w+ (in)?to text"
    r"|\b(get|receive|see|read) a (copy|transcript) of (this|the|your) (call|conversation)"
    rf"|\brecording this call for the person|{_CALLED} (does not|doesn t|is not|isn t) accept",
    demands=r"(?<!n t )(?<!not )(?<!never )(?<!did you )\b("
    r"(state|record|speak|announce) your (full |first )?name(?! again)"
    r"|say your (full )?name (and|after|at|now|then|to|so)\b"
    r"|(state|say|record) (the |your )(reason|purpose|nature)"
    rf"|(state|say) (who you are and )?(why {_CALLING}|what {_CALLING} about))"
    r"|\b(tone|beep) (please )?say your name"
    r"|\bpress \w+ (\w+ ){0,3}(to (be connected|connect|get through|complete your call|prove)|not a robot)"
    r"|\bto (be connected|get through|complete your call|prove (\w+ ){1,5})\s?(please )?press\b",
    asks=rf"\bwho ?(s|is)? calling|\bwho you are|\b(why|what) (are )?{_CALLING}|\byour name"
    r"|\b(reason|purpose) (for|of) (your |the |this )?call|\bwhat (\w+ ){1,3}(about|regarding)",
    connects=rf"\b(see|check|checking|seeing|find out|ask) (if|whether) {_THEM} ?(is|are|s|re)? "
    r"(available|free|in$|here|there|home|around|(can|wants? to) (talk|speak|take|answer|pick))"
    r"|\b(before|while) (i|we) (try to |can )?(connect|put you through|transfer|get (them|the person))"
    r"|\b(try|trying|attempt) (to|and) (connect you|connect your|put you through|reach (them|the person))"
    r"|\b(i|we) ?(ll|will) (connect you|announce (you|your call))|\bconnecting (you|your call)",
    takes_a_message=r"\b(leave|record) (me |us )?(a|your) (\w+ )?message"
    r"|\bname (and )?(your )?(phone )?number"
    r"|\b(get|getting) back to you|\b(call|ring) you (right )?back|\breturn your call|\bvoice ?mail"
    r"|\bmail ?box",
    holds=r"\byour call is (very |really )?important|\byour call will be (answered|connected|taken)"
    r"|\b(has|have) (put|placed) (your|the|this) call on hold|\byour call (is|has been) (put "
    r"|placed )?on hold"
    r"|\ball (of )?our \w+ are (currently )?(busy|assisting|helping)|\bnext available (agent"
    r"|represent|operator)"
    r"|\bplease (continue to hold|(hold|wait) while (we|your call))"
    r"|\byou are (caller )?number \w+ in (the queue|line)",
    may_hold=r"(?<!ll )(?<!will )(?<!i )(?<!can )\b(stay|remain|wait) on the line|\bhold the line"
    r"|\bplease hold\b(?! (on|my|the|it|that|off))|\bhold please\b|\bthank(s| you) for (holding|waiting)$",
    meanwhile=r"^((ok|okay|alright|all right|great|sure) )?(thanks|thank you|got it|(one"
    r"|just a) moment( please)?)$"
    rf"|{_CALLED}|\b(is it|is this) urgent|\b(tell me|say|share) (a (little|bit) )?more\b"
    r"|\bget a hold of them"
    r"|\b(they|this person) ?(are|re|is)? (not available|unavailable|busy|(can t|cannot"
    r"|unable to) (take|talk|answer))"
    r"|\b(let|letting) them know|\bstill (trying|ringing|checking)",
    fetches=r"\b(get|grab|fetch|find|call|bring|wake) (him|her|them)\b(?! back)|\bput (him|her|them) on"
    r"|\b(get|grab|fetch) (my|the) (husband|wife|mom|mum|mother|dad|father|son|daughter|partner|boss"
    r"|manager|owner)"
    r"|\b(he|she) ?(s|is) (coming|right here|just here)|\bhere (he|she) (is|comes)"
    r"|\b(pass|hand) (you|the phone|it) (over|to)|\b(see|check) (if|whether) (he|she|they)\b",
    returns="hello|hi|hey|ok|okay|right|so|sorry|sorry about that|thanks|(i m|i am) (back|here|ready)|back"
    "|(are )?you (still )?there|go ahead|go on",
)
