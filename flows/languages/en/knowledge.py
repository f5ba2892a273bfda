from flows.languages.parts.knowledge import KnowledgeWords

KNOWLEDGE = KnowledgeWords(
    common="""
        a about am an and any are as at be been but by can could d did do does don for from get go going got
        had has have how i if in is it its just know like ll long m many may me much must my need no not of oh
        ok okay on or our please re s should so sorry t tell that the their them then there they this to uh um
        us ve wait want was we well were what when where which who why will with would yes you your""",
    asks_price="costs?|price|how much (is|are)",
    gives_price=r"cost|pric|fee|free|charg|includ|dollar|euro|pound|cent|rupee|rs\b|usd|eur\b|gbp|inr",
    faq_labels="Question|Answer",
    page="page",
    out_of="of",
    figures="free|closed|included|yes|no|none|n/a|tb[acd]|varies",
    titles="Dr|Mr|Mrs|Ms|Prof|St|Rs",
    leans_back="yes|no|not|nope|sure|of course|only|it|they|this|that|these|those",
)
