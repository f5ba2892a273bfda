"""Opt-outs in English, and the many sentences that only look like one."""

from flows.languages.parts.requests import any_of

CALL = any_of("call ring phone contact dial telephone cold_call robocall")
CALLING = any_of("calling ringing phoning contacting dialing cold_calling robocalling reaching_out")
PESTER = any_of("bother disturb harass pester spam hound bug hassle annoy nag text message")
PESTERING = any_of(
    "bothering disturbing harassing pestering spamming hounding bugging hassling annoying nagging "
    "badgering texting messaging blowing_up"
)
CALLED = any_of("called rung phoned contacted bothered disturbed")
CALLS = any_of("calls robocalls phonecalls contact communications? telemarketing")
PHONE = any_of("number phone mobile cell house home line landline")
ME = rf"(?:me|us|here|(?:this|my|our)(?: \w+)? {PHONE}|my (?:mother|father|mum|mom|dad|wife|husband))"
MINE = r"(?:me|us|(?:my|this|our|the)(?: \w+)? (?:numbers?|name|details|info|information|data|contact))"
LIST = any_of(
    r"(?:black|call|mail)?lists? rotation crm roster database data_base systems? records? files books "
    r"dialer campaigns? registry"
)
DONT = any_of("dont never not_to no_longer not_ever mustnt shouldnt cant_keep better_not")
REALLY = (
    "(?: " + any_of(r"you ever even dare please just try to and keep bother fucking bloody \w+ly") + "){0,3}"
)
STOP = any_of("stop quit cease discontinue stopped")
AGAIN = any_of("again anymore ever any_further any_longer in_future in_the_future going_forward from_now_on")
WANT = any_of("want wanna wish like need appreciate care_for consent agree")
REMOVE = any_of("remove removed removing delete erase scrub strike purge wipe drop expunge unlist delist")
OTHERS = any_of(
    r"drivers? couriers? rider postman delivery_\w+ engineer technician plumber he she him neighbou?r"
)

# "Don't text me the code" and "don't bother me with the details" refuse only that thing.
NOTHING_NAMED = "(?! (?:with |about )?(?:the|a|an|my) )"
FED_UP = any_of("sick tired fed_up had_enough had_it")
END_IT = any_of(
    "make_(?:it|them|this)_stop stop_(?:it|that|this|them|doing) cut_it_out knock_it_off pack_it_in "
    "(?:has|have|needs?|got|it|them)_to_(?:stop|end) please_stop stop_please just_stop please_dont_,"
)

IN_WRITING = "(?:in writing|(?:by|via|through) (?:mail|post|letters?|e ?mail|text))"

SAYS = [
    rf"{STOP}{REALLY} {CALLING}",
    rf"{STOP}{REALLY} {PESTERING} {ME}{NOTHING_NAMED}",
    rf"{STOP} (?:with |making |sending me )?(?:all )?(?:of )?(?:the|these|those|your|all|any|this) ~ "
    rf"(?:{CALLS}|calling|harassment|spam)",
    rf"{STOP} (?:calls|call me|to call)",
    rf"{DONT}{REALLY} (?:{CALL}|{CALLING}|reach out(?: to)?|get in (?:touch|contact)(?: with)?) "
    rf"(?:{ME}|{AGAIN}|back|unless|,|please)",
    rf"{DONT}{REALLY} (?:{PESTER}|{PESTERING}) (?:{ME}{NOTHING_NAMED}|{AGAIN})",
    rf"{DONT}{REALLY} (?:{CALL}|{PESTER}) (?:, \w+ )?(?:, )?(?:or|and|nor) (?:{CALL}|{PESTER}|email)",
    rf"(?:dont|no longer|never) (?:\w+ )?{WANT} (?:you|your|anyone|anybody|them|yall) ~ "
    rf"(?:{CALL}|{CALLING}|{PESTERING})",
    rf"(?:dont|no longer|never) (?:\w+ )?{WANT} ~ (?:be|being|get|getting) {CALLED}",
    rf"(?:dont|no longer|never) (?:\w+ )?{WANT}(?: to \w+)?(?: any| more| of){{0,3}} ~ {CALLS}",
    rf"(?:dont|never) (?:\w+ )?{WANT} (?:to \w+ )?(?:another|a single) (?:\w+ )?call",
    r"(?:dont|never) (?:\w+ )?(?:want|wish|wanna)(?: to)? hear from (?:you|your|yall|this|any)",
    rf"(?:rather|prefer|appreciate|grateful) ~~ (?:not|didnt|wouldnt|never|no longer) (?:to )?"
    rf"(?:{CALL}|be {CALLED}|(?:receive|get|have) ~ {CALLS})",
    rf"not (?:to )?be {CALLED}",
    rf"no (?:more|further|future) (?:of )?(?:\w+ ){{0,2}}(?:{CALLS}|{CALLING})",
    r"no (?:\w+ )?calls (?:please|thanks|ever|at all|to this)|, no (?:phone |sales |marketing )?calls ,",
    rf"(?:no need|dont need|dont have) (?:for you )?to {CALL} (?:{ME} )?{AGAIN}",
    rf"(?:refrain|desist) from ~ (?:{CALLING}|{CALLS})|cease and desist",
    rf"(?:{CALLS}|calling|harassment) ~ (?:to|must|should|better|gotta) (?:stop|end|cease)",
    rf"(?:want|like) ~ {CALLS} (?:stopped|blocked)|(?:will|would) (?:the|these|your) {CALLS} (?:stop|end)",
    rf"(?:enough|done) (?:with|of) ~ (?:{CALLS}|calling)|(?<!got )(?<!have )enough (?:\w+ )?calls",
    rf"(?:end|cancel|block|halt|turn off|switch off|disable|stop to|end to) (?:all|these|your|any|future) ~ "
    rf"{CALLS}",
    rf"(?:take|get|cross|knock|scratch|taken|taking|want|keep|leave) {MINE} ~ (?:off|out of|from) ~ {LIST}",
    rf"(?:take|cross|strike) {MINE} off (?:,|please|now|whatever)",
    rf"(?:{REMOVE}|exclude) {MINE} ~ (?:from|off) ~ (?:{LIST}|{CALLS})",
    rf"(?:{REMOVE}|lose|forget(?: about)?|block|blacklist|get rid of|throw away) (?:my|this|our) "
    rf"(?:phone |mobile |cell )?number",
    rf"(?:remove|delete|blacklist) me (?:,|please|now|{AGAIN})",
    rf"(?:be|get|{MINE}) (?:removed|deleted|taken off|taken out|struck off|off) ~ {LIST}",
    r"(?:my|this) number (?:\w+ ){0,2}(?:removed|deleted|erased|taken off)",
    r"(?:dont|no) (?:call|contact|disturb) (?:list|registry|register)|dnc|dnd|suppression list",
    r"telephone preference service|(?:on|with) (?:the )?tps|(?:as|on) dont (?:call|contact)",
    r"unsubscribe|opt(?:ing)? (?:me |us )?out|optout",
    r"(?:withdraw|revok|retract)\w* ~ (?:consent|permission)",
    rf"(?:dont have|not have|have no|never gave you) ~ (?:permission|consent|right) to {CALL}",
    rf"not (?:allowed|permitted|authori[sz]ed) to {CALL}|forbid you ~ (?:{CALL}|{CALLING})",
    r"leave (?:me|us|my family) (?:the \w+ )?(?:alone|in peace|be(?= ,| please))",
    rf"(?:this|that) (?:\w+ ){{0,2}}(?:be|is) the last (?:time you ~ {CALL}|call|i hear)",
    r"make this (?:the|your) last (?:call|time)",
    rf"(?:if you (?:\w+ )?|, ){CALL} (?:{ME} )?(?:again|one more time|once more) ~~ "
    r"(?:report\w*|sue|suing|police|lawyer|attorney|legal|complaint|block\w*|ofcom|fcc|ftc)",
    rf"(?:you|please|kindly|just|maybe|mind|about) not (?:{CALL}|{CALLING}) "
    rf"(?:{ME} (?:,|please)|(?:{ME} )?{AGAIN})",
    rf"{STOP} , {CALLING} (?:, )?{ME}",
    rf"(?:(?:these|your|those|many|constant) (?:\w+ )?{CALLS}|you (?:\w+ )?(?:keep|been|kept) {CALLING}|"
    rf"harassment|you ~ {CALLED}) ~~ {END_IT}",
    rf"(?:cut it out|knock it off|lay off|ease off) ~ (?:{CALLS}|calling)",
    rf"{FED_UP} (?:of|with) ~ (?:(?:these|your) (?:\w+ )?{CALLS}|(?:you|your) (?:\w+ )?{CALLING}|"
    rf"being {CALLED})",
    rf"(?:nobody|no one) ~ (?:should|must|is to) (?:ever )?(?:be )?(?:{CALL}|{CALLING}) {ME}",
    rf"(?:sure|ensure|see|that) (?:nobody|no one) (?:\w+ ){{0,4}}{CALL}s {ME} {AGAIN}",
    rf"(?:dont|no longer|never) (?:\w+ )?{WANT} ~ (?:be|stay|remain|{MINE}) (?:on|in) (?:your|any) ~ {LIST}",
    rf"(?:dont|no longer) {WANT} (?:you|your) ~ (?:have|having|keep|keeping|use|using) (?:my|this) "
    rf"(?:phone )?number",
    rf"(?:excluded|removed|exempt|out) (?:from|of) (?:your|these|future|all|any) ~ {CALLS}",
    r"(?:delete|erase|wipe|purge) (?:all )?(?:of )?my "
    r"(?:personal |contact )?(?:details|data|info|information)",
    r"(?:dont|never) (?:\w+ )?(?:want|wish) (?:to be|being) (?:bothered|disturbed|pestered)",
    rf"(?:be|get) unsubscribed|(?:want|like|wish|request|ask|asking|prefer) to be left alone|"
    rf"(?:not|never)(?: to)? hear from (?:you|your \w+) {AGAIN}",
    rf"(?:you (?:people |guys )?(?:like |to )?|are )not (?:to )?{CALL} {ME}",
    rf"{DONT} be {CALLING} {ME}|{DONT} {CALL} {DONT} (?:text|email|message)|"
    rf"{STOP} trying to (?:{CALL}|reach|get hold of)",
    rf"(?:turn|switch) (?:these|the|your|all) (?:\w+ )?{CALLS} off|"
    rf"(?:these|your) {CALLS} (?:stopped|are (?:unwanted|not welcome))",
    rf"(?:so|that) (?:i dont|im not|i am not) (?:get |be )?{CALLED} (?:{AGAIN}|further|,)",
    rf"(?:dont|never) use (?:this|my) number {AGAIN}|{STOP} using my (?:number|data|details)|"
    rf"leave (?:this|my) {PHONE} alone",
    rf"(?:next time|if) you (?:ever )?{CALL} ~~ (?:lawyer|police|sue|report you)",
    rf"(?:want|come|get) off (?:of )?(?:this|your) (?:\w+ )?{LIST}|"
    rf"my (?:data|details) (?:erased|deleted|removed|wiped)",
    rf"no reason (?:for you )?to (?:ever )?{CALL} {ME}|(?:down|me|number) as no contact",
    rf"{DONT}{REALLY} try (?:me|us|this number) {AGAIN}|be left in peace|rather you never {CALLED}|"
    rf"rather you never rang",
    # Another channel alone leaves no room for calls.
    rf"(?:{CALLS}|communicate|correspond\w*) ~~ (?:only {IN_WRITING}|{IN_WRITING} only)|"
    rf"only (?:\w+ ){{0,4}}(?:contact(?:ed)?|communicate|reach) ~ {IN_WRITING}",
    rf"object to ~ (?:marketing|{CALLS})",
    rf"{DONT} {CALL} ~~ just dont ,",
    r"(?:want to|wanna|like to) be (?:taken off|removed) ,",
]

LIMITS = any_of(
    "before after until till now right_now just_now today tonight tomorrow during while when between "
    "so_early so_late this_early this_late that_early too_early too_late early late yet at_work "
    r"at_the_office at_night at_lunch\w* at_dinner\w* at_this_(?:time|hour) at_the_moment at_\d+ "
    "in_the_(?:morning|afternoon|evening|daytime)s? this_(?:morning|afternoon|evening|week|weekend|month) "
    "at_(?:six|seven|eight|nine|five) (?:on_|at_)?(?:the_|a_)?(?:week|mon|tues|wednes|thurs|fri|satur|"
    r"sun)(?:day|end)s? next_week for_(?:a|an|the_next|another|two|three|\d+|now)"
)
FOR_GOOD = (
    r"(?! this ,| this call| today| on\b|(?: ,)? (?:or|and|nor|not) ~ (?:ever|any\w*|at all|never|home)\b)"
)
#: "Don't call me before five" asks for another time.
NOT_AT_THAT_TIME = (
    # "Stop calling me now" says when to stop, and not when to call.
    rf"(?!{STOP} {CALLING}(?: {ME})? (?:now|right now|today|before i|until i|"
    rf"when i (?:\w+ )?(?:said|told|asked))\b)"
    rf"(?:(?:{DONT}|(?<=you )not|(?<=rather you )didnt|(?<=if you )didnt){REALLY} {CALL}|{STOP} {CALLING}|"
    rf"(?<!on ){DONT} {PESTER}|cant take calls|no (?:more )?calls|"
    rf"dont want (?:any (?:more )?calls|calls|to be called|you (?:to call|calling)))"
    rf"(?: {ME})?(?: back| again)? {LIMITS}{FOR_GOOD}"
)
TITLES = any_of(
    "sir madam maam mam mr mrs ms miss mister dear darling love honey sweetie sweetheart that names "
    "by a_liar a_customer an? stupid uncle aunty auntie doctor dr"
)

HARMLESS = [
    NOT_AT_THAT_TIME,
    rf"(?:{DONT} call|{STOP} calling) me {TITLES}(?! (?:hundred|dozen|million|thousand|single|is|phone))",
    rf"(?:{DONT} call|{STOP} calling) me (?!{AGAIN} |back |please )\w+ "
    rf"(?:, )?(?:my name|call me|i prefer|i go by|its \w+ ,)",
    rf"{STOP} calling (?:it|that|them)",
    rf"{STOP} (?:the|this) call",
    # Someone else's calls, or the caller's own.
    rf"{OTHERS} (?:\w+ ){{0,2}}(?:{DONT}|{STOP}|doesnt|not) (?:to )?(?:{CALL}|{CALLING})",
    rf"(?:i|we|ill|id|ive|i will|i had to|i can|should i) (?:{DONT}|{STOP}) (?:{CALL}|{CALLING})",
    rf"(?:{DONT}|no need to) {CALL}(?: me)?(?: ,)? "
    rf"(?:just |and )?(?:leave (?:it|the)|knock|ring the|drop it|on arrival)",
    "(?:why|how come) (?:did |do |have |would )?(?:you (?:guys |people )?)?(?:dont you|never|"
    f"(?<!dont you )stop|stopped) (?:{CALL}|{CALLING})",
    rf"(?<!if )(?<!that )(?<!prefer )(?<!rather )(?<!sure )you (?:guys |people )?(?:never|stopped) "
    rf"(?:{CALL}|{CALLING})",
    rf"if you dont {CALL}(?= (?:me )?(?:back|by|i|how|then))",
    # Denied opt-outs.
    "(?<!why )(?:dont|never|not|no need to|didnt|wouldnt)(?: (?:want|need|mean|ask|asking|say|saying|said|"
    f"tell|telling|trying|like|wish|you|to|have|be|ever|asked|told)){{0,4}} (?:{STOP}|unsubscribe|"
    rf"opt(?:ing)? (?:me )?out|{REMOVE}|block|lose|forget|take(?:n)? (?:me|my \w+|"
    f"off))(?: (?:the )?(?:{CALLING}|{CALLS}))?",
    rf"(?:not|never|didnt) (?:say|saying|said|mean|that i) (?:{DONT}|no more)",
    r"(?:dont (?:put|add)|not on|off|remove me from) ~ (?:dont call|dnc|dnd)",
    r"(?:dont|never) (?:\w+ )?(?:want|like|wish) to miss",
    r"(?:it|that|this|they|which|price|noise|delay|calls) (?:\w+ )?(?:dont|never) "
    r"(?:bother|disturb|annoy|bug)",
    # Leaving something that isn't these calls.
    r"(?:unsubscribe|opt(?:ing)? (?:me )?out)(?: me)? (?:from|of|to) "
    rf"(?!(?:\w+ ){{0,3}}(?:{CALLS}|{LIST}|everything|all|marketing|this ,|these|call)\b)\w+",
    r"(?:unsubscribe|opt out) (?:link|button|page|fee)",
    r"(?:wait|waiting|guest|wish|shopping|standby|cancellation|reserve|class|attendee|passenger|email) ?list",
    rf"{REMOVE} (?:my|this) (?:\w+ )?number (?:, )?(?:(?:from|off|on) (?:the|my|this) (?:\w+ )?"
    r"(?:order|booking|label|parcel|package|receipt|invoice|card)|(?:and )?(?:use|add|put|replace))",
    r"(?:i|ill|always|sometimes|often) (?:forget|lose|block) my (?:\w+ )?number",
    r"(?:international|roaming|outgoing|unlimited|video|conference|wake up|dropped|missed) calls",
    r"contact (?:lens|lenses|form|sports?|delivery|drop|payment)",
    r"(?:phones?|mobile)(?: is| was)? on (?:dont disturb|dnd)",
    rf"(?:phone|alarm|bell|ears?) (?:\w+ ){{0,2}}{STOP} ringing",
    rf"(?:why|for|about|did you|are you|were you|have you) not (?:{CALL}|{CALLING})(?! (?:{ME} )?{AGAIN})",
    r"(?:guests?|grocery|todo|to do|packing|gift|reading|my) (?:\w+ )?list",
    rf"(?:tell|ask) (?:the |your )?(?:delivery )?{OTHERS} ~~ (?:{CALL}|{CALLING})",
    rf"(?:i|ive|we) (?:have |already |had |just )?(?:stopped|quit) {CALLING}",
    rf"(?:got|had|received|get|getting|been|were|was|have) no "
    rf"(?:more |further )?(?:calls|contact)(?! (?:please|{AGAIN}))",
    r"(?:cant|couldnt|wont|can no longer) (?:make|receive|get|take) (?:any )?calls",
    rf"{DONT} {CALL}(?: me)? (?:on|at) (?:my|the|this) (?:\w+ )?{PHONE} "
    rf"(?:, )?(?:use|try|call (?:my|the|me on))",
    rf"(?:{DONT} {CALL}|no need to {CALL})(?: me)? (?:on|upon|at) (?:arrival|delivery)",
    rf"{DONT} (?:{CALL}|bother) (?:my|the) (?:neighbou?rs?|doorbell|bell|police|office|bank)",
    rf"(?:dont|never) (?:\w+ )?{WANT} (?:to make|to use|the|a) ~ (?:calls|contact) (?:plan|package|bundle)",
    r"(?:the|a|new|that) (?:new )?(?:phone|ring)(?! (?:calls?|me|number))|call it|"
    r"(?:stop|quit) (?:talking|interrupting|repeating|asking)",
    rf"(?:{STOP}|{FED_UP} of|been|keep) {CALLING} (?:you|your \w+|the (?!land)\w+line|support|customer \w+)|"
    rf"(?:i|ive|we|weve) (?:have )?been {CALLING}",
    r"(?:take|get) me off (?:of )?(?:the )?(?:hold|speaker\w*|mute)",
    rf"{DONT} {CALL} (?:twice|it|an? \w+)|(?<=, )you dont {CALL}(?= , you)",
    rf"{DONT} {CALL}(?: me)? (?:, )?just (?:deliver|send|ship|come|bring)",
    r"(?:if i|can i (?:still|always)|can i(?= (?:\w+ ){1,2}later)) (?:unsubscribe|opt out)",
    r"block (?:spam|scam|unknown|nuisance) calls",
]

HINTS = (
    f"{CALL}|{CALLING}|{CALLED}|{CALLS}|{LIST}|(?:bother|disturb|harass|pester|spam|hound|bugg|hassl|"
    r"nuisance|solicit|unsub)\w*|opt(?:ed|ing)?|communicat\w*|telephon\w*|phones|rings|dial\w*|marketing|"
    r"promot\w*|outreach|telemarket\w*|intru\w*|privacy|gdpr|(?:you|your \w+) (?:\w+ )?(?:again|anymore)|"
    r"back off|buzz off|piss off|fuck off|my (?:name|info\w*|contact)|me out|leave me|stop|quit|remove\w*|"
    r"delete\w*|erase\w*|block\w*|consent|permission|alone|enough|never again|hear(?:ing)? from|"
    "reach(?:ing)? out|in touch|(?:my|this) (?:number|details|data)|go away|get lost|me off|(?:one of these|"
    "getting these|taken off|approach me|get hold of|forget (?:i|me|about me)|my file|regulator)|rang|"
    r"in peace|stay away|(?:dont|never) (?:\w+ )?(?:try|come back|do (?:this|that))"
)
