from flows.languages.parts.forms import FormWords

FORMS = FormWords(
    new_clause="and|but|so|because|also|though|although|who|which|since(?= i| we| my)",
    title="dr|doctor|mr|mrs|ms|miss|mister|prof|professor|st",
    idle="""yes no ok its itll thats theres well wed were around roughly approximately maybe probably perhaps
    ideally preferably possible total altogether all only then now again too instead actually think guess
    say make works work good fine great perfect best right sounds suits available free sharp ish come
    coming bring stay ones enough""",
    offering=r"want\w*|wanna|need\w*|like|love|prefer\w*|book\w*|reserv\w+|schedul\w+|plan\w*|expect\w*"
    "|hoping|thinking|looking|lets|please|make (?:it|that)|(?:i|we) (?:can|could|will)|ill|(?:can|could) (?:i"
    "|we)|(?:how|what) about|instead|(?:would|should) (?:be|suit)|works|suits|available",
    wishing="(?:would|will)(?! (?:that|it) be)|can you(?! tell| give| confirm)|like|want|suits?|prefer|shall"
    "|should",
    someone_elses="my|our|his|her|their|he|she|hes|shes",
    own_terms=r"budget|limit|max\w*|offer|choice|pick|best|ideal|favou?rite|group|party|family|team|guess"
    "|answer|availability",
    telling="(?:i|we) (?:only |just |still )?(?:make|earn|owe|spend|work|get paid)|(?:im|i am) working|since"
    "|(?:rent|salary|balance|bill|income) is|i only get|last time|turn(?:s|ing)"
    r"|(?:i|we|ive|weve) (?:have|got) (?!(?:\S+ ){0,2}(?:time|gap|slot|opening|free))"
    r"(?:\S+ ){1,3}(?:at|until)$"
    "|got (?:laid|paid|fired|promoted)|(?:i|we) (?:called|rang|came|went|had|lost|sent|tried)",
    telling_after=r"(?:\S+ ){0,4}(?:in (?:the bank|my account)|last (?:week|month|year|time))",
    concluding="(?<!or )so(?! (?:is|does|would|do|much|far))",
    enquiring="(?:are|is|do|does) (?:you|it|they) (?:open|close|closed|shut)|why|who (?:do|is|should|will)"
    "|what(?! about| i| we)"
    "|how(?! about)|if (?:i|we)(?! (?:can|could|may))",
    changing=r"actually|instead|make (?:it|that)|chang\w+|switch|move|i meant?|rather|correction"
    "|should (?:be|have been|say)|scratch that|2th thoughts?|i said|my (?:bad|mistake)|better"
    "|lets (?:do|go with|try)",
    changing_after="instead|after all|(?:is|would be|works) better", mending="no|sorry|wait|oops",
    replacing=r"(?:actually|sorry|no|wait|oh) (?:, )?(?:\S+ ){0,2}make (?:it|that)|make that|i meant"
    "|change (?:it|that)|should have been",
    roles={
        "start": r"start\w*|begin\w*|pick\w*(?: \S+)? up|pickup|collect\w*|check\w* in|checkin|origin"
        "|outbound",
        "end": r"end|ends|ending|finish\w*|return\w*|back|drop\w*|check\w* out|checkout|destination",
        "arriving": r"arriv\w+|check\w* in|checkin|destination|going|heading",
        "leaving": r"leav\w+|depart\w*|check\w* out|checkout", "birth": r"birth\w*|born|dob",
    },
    asks_side={"start": "from", "end": r"until|to(?= [,?]|$)"},
    before_start="from|out of", before_end="until|through|thru", towards="to|into",
    between="between",
    before_count="for|party of|(?:we are|were|there (?:are|will be|ll be)|therell be|well be)"
    "(?: about| around)?|it will be|itll be",
    after_count=r"(?:\S+ ){0,2}(?:be there|show up|attend\w*|com(?:e|ing))|of them|in total",
    evening_out="table|drinks",
    asks_place="where|location|place|destination|origin|station|airport",
    asks_person="who|whom|name|surname", asks_own="your|callers?|own|under|speaking|calling",
    asks_other=r"(?:who|whom)(?! am i| is calling| should i| is speaking)|their|his|her"
    r"|your \w+s (?:\w+ )?name|name of (?:the|your)",
    whose_name=r"(?!whats|its)\w+s name",
    given_name="(?:first|1th|given) name", family_name="(?:last|family) name|surname",
    my_name="my (?:full |first |last )?names?(?: is)?|(?:^|(?<=, )|(?<=the ))names?(?: is)?(?! of)"
    r"|under the name(?: of)?|in the name of|the name (?:for|on) the \S+ is|(?:im|i am) called",
    i_am="im|i am|this is|call me|under|youre speaking (?:to|with)", it_is="its|it is",
    booked_for=r"(?:it|its|is|be|that|book\w*|reserv\w+) for", before_surname="under",
    my_name_after="is (?:my|the) name", i_am_after="here|speaking|calling",
    their_name=r"(?:his|her|their|\w+s) name is", before_other="with|for|see|meet|meeting|named|called",
    before_place="at|in|near", being_at="(?:im|i am|were|we are)(?: \\S+)? (?:at|in|near)",
    going=r"go|going|get|getting|fly\w*|flights?|travel\w*|head\w*|ride|trip|(?:take|drive|bring) (?:me|us)"
    r"|(?:deliver|send|ship)\w*(?: \S+)?|mov(?:e|ed|ing)|tickets?|taken|driven|cab|taxi",
    ends_phrase="at|on|in|for|to|from|by|with|around|about|if|is|please|thanks|as|now|right|asap|i|im|id|we"
    "|instead",
    before_subject="for|about|regarding|because(?: of)?|to(?= discuss| talk| review| go over)",
    extremes={
        "first": "earliest|soonest|the (?:earlier|sooner)|earlier (?:1|slot)|1th available"
        "|as (?:soon|early) as",
        "last": "latest|later (?:1|slot|time|option)|the later|as late as",
        "least": "cheapest|lowest|smallest|shortest|the (?:cheaper|smaller|shorter)",
        "most": "dearest|most expensive|highest|biggest|largest|longest|the (?:bigger|larger|longer)",
    },
    day_parts={"morning": "mornings?", "afternoon": "afternoons?", "evening": "evenings?|night|tonight"},
    day_after="the (?:day after(?: that)?|next day|following day)(?= ,|$)",
    same_day="same day", before_time="before", after_time="after",
)  # fmt: skip
