"""Groups of English words that the patterns share."""

from flows.languages.parts.requests import any_of

HUMAN = any_of(
    "humans? person people agents? operator representatives? rep advis[eo]r manager supervisor boss "
    "someone somebody anyone anybody staff colleague employee receptionist reception executive associate "
    "assistant specialist customer_(?:service|care|support)s? support front_desk team"
)
STAFF = any_of(
    "human(?:_being)? (?:real|live|actual)_(?:live_)?(?:person|human|agent|people) operator representative "
    "agent supervisor manager"
)
TALK = any_of("talk speak chat talking speaking deal discuss_(?:this|it) have_a_word")
CALL = any_of("call ring (?<!my_)(?<!new_)phone try contact reach catch calling ringing phoning")
DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
NUMBER = any_of(
    r"\d\w* zero one two three four five six seven eight nine ten eleven twelve \w+teen twenty thirty forty "
    "fifty sixty seventy eighty ninety hundred thousand"
)
MONTH = any_of("january february march april june july august september october november december")
LATER = any_of(
    rf"later tomorrow tonight (?:an)?other_(?:time|day) next_\w+ (?:on_)?{DAY} after_\w+ (?:at|"
    f"around)_{NUMBER} this_(?:afternoon|evening) in_(?:a|an|half|about|{NUMBER}) in_the_(?:morning|"
    "afternoon|evening) (?:at|on|over)_the_weekend (?:a_)?(?:better|different)_time"
)
MOMENT = any_of("sec secs seconds? moments? minutes? mins? mo tick jiffy")
BUSY = any_of(
    "busy driving cooking tied_up swamped "
    "in_(?:a|the)_(?:meeting|class|lecture|car|shower|rush|hurry|cinema) in_class "
    "at_work in_the_middle_of on_(?:another|the_other)_(?:call|line) with_a_(?:client|customer|patient) "
    "(?:having|eating|cooking|making)_(?:dinner|lunch|breakfast) about_to_(?:board|go_into) behind_the_wheel"
)
WH = any_of("what whats when whens where wheres whereabouts who whos whose why which how hows")
AUX = any_of("is are was were do does did can could will would should shall may have has am isnt arent wont")
SUBJECT = any_of("i you it this that there they we he she the my your these those someone anyone")
LEAD = (
    "(?: "
    + any_of(
        "and but so well um uh oh ok okay yes yeah no sorry wait hey hi hello please just also first "
        "actually sure right hmm then hold_on hang_on quick_question excuse_me"
    )
    + "){0,4}"
)
