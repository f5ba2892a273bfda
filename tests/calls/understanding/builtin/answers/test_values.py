"""Numbers, dates and times. Every case here was written and labelled by a model."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from calls.understanding.builtin.answers import Wanted, read_answer

WEDNESDAY = datetime(2025, 6, 11, 10, 0, tzinfo=ZoneInfo("Asia/Kolkata"))


def cases(table):
    """A line that ends with "?" is a language and a question; the others are replies and their value."""
    for line in filter(None, map(str.strip, table.splitlines())):
        if " = " not in line:
            language, question = line.split(": ", 1)
            continue
        replies, expected = line.rsplit(" = ", 1)
        for reply in replies.split(" | "):
            yield language, question, reply, None if expected == "unclear" else expected


def read(kind, reply, question="", language="en", now=WEDNESDAY):
    return read_answer(Wanted("answer", kind, question=question), reply, language=language, now=now)


NUMBERS = """
en: How many tickets would you like?
    two, no, three | two no three | 2. Sorry, I mean 3. | not two, three | three, not two | Three. = 3
    I said two but make it three | 3 tickets for the 9th at 7 pm | three for tomorrow | no, three = 3
    I don't need four, just three | I'm not sure, three I guess | one moment, three | around three = 3
    just me | just the one | a ticket please | One. | only one please = 1
    a couple | me and my wife | two for that one | 2 tickets to Blink 182 | two please, for 3 nights = 2
    me, my wife and two kids | me my partner and our 2 children | my son, two friends and I = 4
    two or three | 2-3 | two three | two to three tickets | one or two | a few | more than five = unclear
    one moment | which one? | not three | two, no wait | hello? | why do you need 2? | one sec = unclear
    For. = 4
    half a dozen = 6
    none | zero = 0
en: How many people are coming?
    2 adults and 2 kids | me and three friends | four of us | a table for four at 7:30 = 4
    for three nights = unclear
en: How much would you like to send?
    $1,250 | twelve hundred and fifty | one thousand, two hundred and fifty dollars | 1.25k = 1250
    a hundred and five bucks | one oh five = 105
    two and a half thousand | 2.5 thousand | twenty five hundred | 2500 to account 12 please, $2500 = 2500
    twelve dollars and fifty cents | twelve point five | 12.50 | twelve and a half = 12.5
    half a million | 5 lakh | 5,00,000 = 500000
    two fifty | 99999999999999999999999 = unclear
en: What is the reading?
    four two seven | 4 2 7 | 4, 2, 7. | 4-2-7 = 427
    double five one = 551
    three quarters | point seven five = 0.75
    one and a quarter = 1.25
    half | a half = 0.5
    minus five | -5 = -5
en: What year was it built?
    nineteen eighty four | 1984 = 1984
en: How would you rate us?
    eight out of ten | 8/10 | I'd give it an 8 = 8
en: How old are you?
    I'm forty-two | 42 years old | I have 2 kids and I'm 42 = 42
hi: कितने चाहिए?
    दो | do | mujhe do chahiye | do de do | दो भेज दो | २ | teen nahi do | तीन, नहीं नहीं, दो = 2
    पच्चीस | pachees | पचीस = 25
    दो सौ पैतालिस | do sau paintaalees = 245
    डेढ़ सौ | dedh sau | एक सौ पचास = 150
    ढाई हज़ार | do hazaar paanch sau | 2 हजार 500 = 2500
    साढ़े तीन लाख = 350000
    पौने दो सौ = 175
    एक करोड़ बीस लाख = 12000000
    kar do | ek minute | दो तीन | do ya teen | पता नहीं | I do not know | mere saath aao = unclear
es: ¿Cuántas personas son?
    tres | somos tres | dos, no, tres | dos, perdón, tres | no, tres | tres personas para el 5 de mayo = 3
    una persona | solo yo | uno = 1
    treinta y cinco = 35
    veintiún = 21
    mil quinientos | 1.500 = 1500
    dos coma cinco | 2,5 = 2.5
    un millón doscientos mil = 1200000
    media docena = 6
    un momento | dos o tres | no sé | no quiero dos = unclear
"""

DATES = """
en: Which day suits you?
    today | this afternoon | later today please = 2025-06-11
    tomorrow | Thursday | tomorrow at 5 | not today, tomorrow = 2025-06-12
    tomorrow, Thursday | the 12th | twelve = 2025-06-12
    the day after tomorrow | Friday | this Friday | in two days | Friday the 13th | 13/6 = 2025-06-13
    Monday, no, Friday | I can't do Monday but Friday works | Monday doesn't work, Friday is fine = 2025-06-13
    Friday instead of Monday | move it from Monday to Friday = 2025-06-13
    can you do Friday? | I'm busy Monday so Friday = 2025-06-13
    I was hoping for Friday | June 13th for 2 people | I may come on Friday | Friday if possible = 2025-06-13
    the Friday after next | a week from Friday = 2025-06-20
    Friday next week | Friday week | next week on Friday = 2025-06-20
    I was ill, so Saturday | this sat = 2025-06-14
    why not Tuesday | I don't know maybe Tuesday | it was going to be Monday but now Tuesday = 2025-06-17
    next Tuesday | Tuesday = 2025-06-17
    in a week | a week from today | next Wednesday = 2025-06-18
    July third | the third of July | 3 Jul | 2025-07-03 = 2025-07-03
    3/7/2025 | the 3rd of next month | the 3rd = 2025-07-03
    July the third, twenty twenty five = 2025-07-03
    Thursday, July 3rd, 2025 | the 2nd, sorry, the 3rd of July = 2025-07-03
    July 2nd, no, the 3rd = 2025-07-03
    August 2nd, no, the 3rd | the 2nd of August, sorry, the 3rd = 2025-08-03
    the twenty-first | June twenty first = 2025-06-21
    the first Monday of July = 2025-07-07
    the end of the month | the last day of June = 2025-06-30
    March 5 | 5th of March next year = 2026-03-05
    Christmas Eve = 2025-12-24
    February 29th = 2028-02-29
    Monday or Tuesday | not Friday | next week | sometime in July | February 30th | Monday the 13th = unclear
    after Friday | any day but Monday | one second | the first one = unclear
    I may | good morning | the 3rd or 4th of July = unclear
    not today | I'm not free tomorrow | hold on a second | first let me check | the week after next = unclear
en: When did you place the order?
    yesterday | Tuesday | last night | on the 10th = 2025-06-10
    three days ago | last Sunday = 2025-06-08
    December 20th = 2024-12-20
en: What is your date of birth?
    fourth of May nineteen eighty five | May 4, 1985 | 4/5/85 | 4 May 85 | 04 05 1985 = 1985-05-04
    May 4th = unclear
en: When will you return the car?
    from the 14th to the 18th | pick up on Saturday and return on the 18th = 2025-06-18
hi: आप कब आएंगे?
    कल | kal | कल सुबह आऊंगा | aaj nahi kal = 2025-06-12
    परसों | parson | शुक्रवार को | do din baad | somvar nahi, shukravar | तेरह तारीख़ को = 2025-06-13
    अगले हफ़्ते सोमवार | agle somvaar = 2025-06-16
    पंद्रह अगस्त | पन्द्रह अगस्त | 15 august ko | १५ अगस्त २०२५ = 2025-08-15
    अगले महीने की पाँच तारीख | agle mahine ki 5 tarikh = 2025-07-05
    कल नहीं | kal ya parso | pata nahi = unclear
hi: आपने ऑर्डर कब किया था?
    कल | kal kiya tha = 2025-06-10
es: ¿Qué día le viene bien?
    mañana | mañana por la mañana | hoy no, mañana = 2025-06-12
    pasado mañana | el viernes | el viernes por la mañana = 2025-06-13
    el trece | en dos días | el viernes 13 = 2025-06-13
    el lunes no puedo, el viernes sí | el lunes, no, el viernes = 2025-06-13
    el lunes que viene | el próximo lunes | el lunes de la semana que viene = 2025-06-16
    el primero de julio | uno de julio de dos mil veinticinco | 1/7 = 2025-07-01
    esta tarde | esta mañana = 2025-06-11
    por la mañana | mañana no | no puedo el lunes = unclear
"""

TIMES = """
en: What time suits you?
    5:30 pm | five thirty p.m. | half past five | 17:30 | 5.30pm | 530 pm | half five | 5 30 P M = 17:30
    5, 30 p.m. | seventeen thirty | four, no, five thirty | evening 5:30 | not 4 pm, 5:30 pm = 17:30
    four pm, sorry, five thirty | for 2 people at 5:30 pm on the 9th | I am free at 5:30 = 17:30
    quarter to eight in the morning | 7:45am | 07:45 | tomorrow morning at seven forty five = 07:45
    nine oh five a.m. | five past nine in the morning = 09:05
    noon | twelve | 12 pm | midday | twelve noon = 12:00
    midnight | 12 am | twelve at night | 12 midnight = 00:00
    quarter to twelve in the morning | quarter to noon = 11:45
    ten to three | 2:50 in the afternoon = 14:50
    eight tonight | tonight at 8 | 8 o'clock in the evening | dinner at eight | 2000 hours = 20:00
    seven am, no, eight = 08:00
    two at night = 02:00
    in half an hour = 10:30
    in two hours = 12:00
    at eight | 7:30 | three or four | between 2 and 4 pm | after 5 pm | in the morning | 25:70 = unclear
    one moment | for four people | not at 3 pm | the 9th of March | 3 or 4 pm | that one | 5 to 6 pm = unclear
en: We have 8:30 am or 2 pm. Which is better?
    eight thirty = 08:30
en: What time this evening?
    seven | at 7 = 19:00
hi: कितने बजे?
    शाम पाँच बजे | shaam ko 5 baje | paanch baje | 4 baje nahi, 5 baje = 17:00
    सुबह साढ़े नौ बजे | subah saadhe nau | सुबह 9 बजकर 30 मिनट = 09:30
    दोपहर डेढ़ बजे | dedh baje = 13:30
    रात सवा आठ बजे = 20:15
    शाम पौने सात बजे = 18:45
    दोपहर पौने एक बजे | paune baje = 12:45
    आधे घंटे बाद = 10:30
    आठ बजे | शाम को | 5 baje ke baad = unclear
es: ¿A qué hora?
    a las cinco y media de la tarde | 17:30 | a las cinco treinta | a las 17 y 30 = 17:30
    a las nueve y cuarto de la mañana | mañana por la mañana a las nueve y cuarto = 09:15
    a la una | a la una de la tarde = 13:00
    a las diez menos veinte de la noche | veinte para las diez de la noche = 21:40
    al mediodía = 12:00
    a las once de la noche = 23:00
    mañana a las ocho | por la tarde | un momento = unclear
"""


@pytest.mark.parametrize(("language", "question", "reply", "expected"), list(cases(NUMBERS)))
def test_numbers(language, question, reply, expected):
    assert read("number", reply, question, language).value == (expected and float(expected))


@pytest.mark.parametrize(("language", "question", "reply", "expected"), list(cases(DATES)))
def test_dates(language, question, reply, expected):
    assert read("date", reply, question, language).value == expected


@pytest.mark.parametrize(("language", "question", "reply", "expected"), list(cases(TIMES)))
def test_times(language, question, reply, expected):
    assert read("time", reply, question, language).value == expected


@pytest.mark.parametrize(
    ("zone", "expected"), [("America/Chicago", "2026-03-04"), ("Europe/London", "2026-04-03"), ("UTC", None)]
)
def test_an_all_digit_date_is_read_as_the_calls_country_writes_it(zone, expected):
    assert read("date", "3/4/2026", now=WEDNESDAY.astimezone(ZoneInfo(zone))).value == expected


def test_tomorrow_follows_the_calls_zone():
    assert (
        read("date", "tomorrow", now=WEDNESDAY.astimezone(ZoneInfo("America/Chicago"))).value == "2025-06-11"
    )


def test_hours_from_now_allow_for_a_clock_change():
    before_the_change = datetime(2025, 3, 9, 1, 0, tzinfo=ZoneInfo("America/New_York"))
    assert read("time", "in two hours", now=before_the_change).value == "04:00"


def test_the_reason_says_what_was_corrected_or_left_open():
    assert read("number", "two, no, three").reason == "The caller corrected “two” to “three”."
    assert read("time", "at eight").reason == "The caller said “eight”, which could be morning or evening."
    assert read("date", "Monday the 13th").reason.endswith("but 2025-06-13 is a Friday.")


def test_a_guess_is_less_sure_than_a_plain_answer():
    assert read("time", "six").confidence < read("time", "six pm").confidence
    assert read("number", "maybe three").confidence < read("number", "three").confidence
