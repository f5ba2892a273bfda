"""Names, addresses, phone numbers, codes, money and dates of birth, as people say them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from calls.understanding.builtin.answers import Wanted, read_answer
from calls.understanding.builtin.answers.identifiers import find_identifiers
from calls.understanding.builtin.answers.speech import Speech

NOW = datetime(2026, 6, 11, 10, tzinfo=UTC)
NAME, EMAIL, CODE, MONEY = (Wanted("answer", kind) for kind in ("name", "email", "code", "money"))
PHONE, US_PHONE, GB_PHONE, IN_PHONE = (Wanted("answer", "phone", region=r) for r in ("", "US", "GB", "IN"))
ORDER = Wanted("answer", "code", pattern=r"[A-Z]{2}-\d{4}")
POSTCODE = Wanted("answer", "code", pattern=r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}")
BORN = Wanted("answer", "date", question="What is your date of birth?")
START = object()


def text(name):
    return Wanted(name, "text", question=f"What is your {name}?")


def read(wanted, reply, now=NOW, **more):
    language, _, words = reply.strip().rpartition(": ")
    return read_answer(wanted, words, language=language or "en", now=now, **more)


def each(*rows):
    cases = [
        (wanted, value, " ".join(r.split())) for wanted, value, replies in rows for r in replies.split("|")
    ]
    return pytest.mark.parametrize(("wanted", "value", "reply"), cases, ids=[reply for *_, reply in cases])


def check(wanted, value, reply):
    reading = read(wanted, reply)
    assert (reading.value, reading.partial) == ((None, True) if value is START else (value, False))


@each(
    (CODE, "BD472", """B as in boy, D as in dog, four seven two | bravo delta 472 | B-D-4-7-2 | b. d. 4. 7. 2.
        | Sure, it's BD472, thanks | bee dee four seven two | um, B, uh, D, four seventy-two | bd 472
        | I think the reference is BD472 | B for Bombay D 4 Delhi 4 7 2 | P as in boy, D, 4 7 2
        | B D four seven three, sorry, four seven two | B D five, no, four seven two | it's BD472, not BD473
        | I have 2 bookings, the first one is BD472 | es: be de Barcelona, de de dedo, cuatro siete dos
        | hi: बी डी चार सात दो | hi: B se Bombay, D se Delhi, char saat do
        | hi: जी, मेरा कोड बी डी फोर सेवन टू है"""),
    (CODE, "AB-1234", "AB-1234 | ab-1234. | A B dash one two three four | A B hyphen twelve thirty-four"),
    (CODE, "WLL007", "double U double L double oh seven | whiskey lima lima zero zero seven"),
    (CODE, "A102", "it's A one oh two | A 1 O 2 | Oh, it's A102"),
    (CODE, "4567", "es: es el cuatro cinco seis y siete | order 4567"),
    (CODE, "QWERTY", "my booking is QWERTY"),
    (CODE, "0042", "oh oh four two | it's 0042 | double zero forty two"),
    (CODE, "SUMMER", "summer | it's SUMMER | S U double M E R"),
    (CODE, "SAVE20", "SAVE20 | save20 | the code is S A V E twenty"),
    (CODE, None, """I don't have it | one moment | yes | no | okay | what code? | hello | thanks
        | AB12 or CD34
        | I can't find the email | where do I find it? | ****1111 | It was 20 dollars | I lost it
        | I need a new one
        | not sure"""),
    (ORDER, "AB-1234", """A B one two three four | ab 1234 | AB/1234 | a be one to three for | AB-1234
        | it's a B 1234 | A B dash 1 2 3 4 | AB1234, AB1234 | AB1235, sorry, 34
        | I've got 2 orders, one is AB1234
        | A B 1 2 3 4 I think | apple boy twelve thirty four"""),
    (ORDER, "UO-2048", "you oh to oh for ate | U 0 2 O 4 8"),
    (ORDER, START, "A B one two | it's AB | alpha bravo, um"),
    (ORDER, None, """A B 1 2 3 4 5 | A B C 1 2 3 4 | 1 2 3 4 5 6 | A 1 2 3 4 | I don't know | banana
        | thank you"""),
    (POSTCODE, "SW1A1AA", "SW1A 1AA | s w one a one double a | sierra whiskey 1 alpha 1 alpha alpha"),
    (Wanted("a", "code", pattern=r"ORD-\d{3,5}/(?:A|B)"), "ORD-1234/B", "O R D 1 2 3 4 B | ord 1234 bravo"),
    (Wanted("a", "code", pattern=r"\d{5}(-\d{4})?"), "20500-0003", "two oh five hundred triple oh three"),
)  # fmt: skip
def test_a_code(wanted, value, reply):
    check(wanted, value, reply)


@each(
    (US_PHONE, "+12025550142", """two oh two five five five oh one four two | (202) 555-0142 | 202.555.0142
        | one two zero two triple five zero one forty-two | area code 202, and then 555 0142 | +1 202 555 0142
        | 202-555-0143, sorry, 0142 | two oh two five five six, no, five five five oh one four two
        | call me on 202 555 0142 after 5 | 202 555 0142, 202 555 0142 | to oh to 555 oh one for to
        | it's 202 555 0142, that's my cell | not 202 555 0199, it's 202 555 0142 | 202 555 0142 extension 12
        | es: dos cero dos, quinientos cincuenta y cinco, cero uno, cuarenta y dos"""),
    (US_PHONE, "+442079460000", "plus four four two oh seven nine four six double oh double oh"),
    (GB_PHONE, "+442079460000", "oh two oh seven nine four six oh oh oh oh | 0044 20 7946 0000"),
    (IN_PHONE, "+919876543210", """hi: नौ आठ सात छह पांच चार तीन दो एक शून्य | hi: ९८७६५ ४३२१०
        | hi: mera number hai 98765 43210 | hi: अट्ठानवे छिहत्तर चौवन बत्तीस दस
        | plus nine one 98765 43210"""),
    (PHONE, "8005550199", "eight hundred five five five oh one nine nine"),
    (PHONE, "2025552100", "two oh two five five five twenty one hundred"),
    (US_PHONE, START, "two oh two | it's 202 555 | 555 0142 | 202 555 01, um"),
    (US_PHONE, None, """202 555 0142 99 | this one | I'd rather not | 202 555 0142 or 202 555 0199
        | one second"""),
    (PHONE, None, "3782 822463 10005 | 4111 1111 1111 1111 | ****1111"),
)  # fmt: skip
def test_a_phone_number(wanted, value, reply):
    check(wanted, value, reply)


@each(
    (EMAIL, "maya.ortiz@example.com", """maya dot ortiz at example dot com | Maya.Ortiz@Example.com.
        | sure, it's maya dot ortiz at example.com, thanks | maya dot ortiz@example.com
        | my email address is maya period ortiz at the rate example dot com
        | send it to maya.ortiz at example.com
        | maya dot ortis, that's O R T I Z, at example dot com | maya dot ortis at example dot com, O-R-T-I-Z
        | m a y a dot o r t i z at example dot c o m | maya dot ortiz at example dot org, sorry, dot com
        | maya at example dot com, no, maya dot ortiz at example dot com | maya.ortiz @ example.com
        | es: es maya punto ortiz arroba example punto com | um, maya dot, uh, ortiz at example dot com"""),
    (EMAIL, "john.doe@example.com", """you can email me at john dot doe at example dot com
        | jon with an h dot doe, all lower case, at example dot com"""),
    (EMAIL, "will_das84@gmail.com", "will underscore das eighty four at g mail dot com"),
    (EMAIL, "jsmith@my-firm.co.uk", """j smith at my dash firm dot co dot uk
        | J as in John, smith at my-firm.co.uk"""),
    (EMAIL, "ana_munoz@example.es", "es: ana guion bajo muñoz arroba example punto es"),
    (EMAIL, "raj12@gmail.com", """hi: आर ए जे बारह एट द रेट जीमेल डॉट कॉम
        | hi: mera email raj12 at gmail dot com hai"""),
    (EMAIL, "jo+shop@example.com", "jo plus shop at example dot com | Yes please use jo+shop@example.com"),
    (EMAIL, START, "maya dot ortiz | maya dot ortiz at | M A Y A | maya at example"),
    (EMAIL, None, "I don't have one | jo@example.com or lee@example.com | I'm at work right now | what for?"),
)  # fmt: skip
def test_an_address(wanted, value, reply):
    check(wanted, value, reply)


@each(
    (NAME, "Maya Ortiz", """maya ortiz | Hi, this is Maya Ortiz calling about my bill | Mrs. Maya Ortiz
        | Maya Ortis, that's O-R-T-I-Z | Mia Ortiz, M A Y A | Maya, O R T I Z | M A Y A, O R T I Z
        | Mya Ortis, m a y a o r t i z | Maya, M A Y A, Ortiz, O R T I Z | M-A-Y-A space O-R-T-I-Z
        | my first name is Maya and my last name is Ortiz | Maya Otis, oscar romeo tango india zulu
        | es: me llamo Maya Ortis, se escribe o, erre, te, i, zeta | es: Maya Ortis, con zeta | MAYA ORTIZ
        | hi: mera naam Maya Ortiz hai | Maya Lopez, sorry, Maya Ortiz | Yes, it's Maya Ortiz, thank you"""),
    (NAME, "Mike Hall", "Mike Hall | Mike Hole, H A double L | Mike, M I K E, Hall | Mike H A L L"),
    (NAME, "Sarah Lee", "Sara Lee, with an H | Sara with an H, Lee | Sarah Lee, with an h"),
    (NAME, "Katherine", "Catherine with a K | it's K A T H E R I N E | Catherine, K as in kite"),
    (NAME, "Stephen Smyth", "Steven with a P H, Smith with a Y"),
    (NAME, "Jon", "John without the H | John, no H | Jon"),
    (NAME, "O'Brien", "O'Brien | o'brien | O apostrophe B R I E N"),
    (NAME, "Jo McDonald", "Jo McDonald, M C D O N A L D | jo mcdonald"),
    (NAME, "James Bond", "Bond, James Bond | sure, it's under James Bond"),
    (NAME, "Núñez", "es: Núñez, ene u eñe e zeta"),
    (NAME, "J K Rowling", "J K Rowling"),
    (NAME, "Victor Oscar King", "Victor Oscar King"),
    (NAME, "Will May", "Will May | I'm Will May"),
    (NAME, "José de la Cruz", "es: soy José de la Cruz | es: el señor José de la Cruz"),
    (NAME, "राहुल शर्मा", "hi: जी, मेरा नाम राहुल शर्मा है | hi: मैं राहुल शर्मा बोल रहा हूँ"),
    (NAME, None, """yes | why do you need it? | I'd rather not say | 12345 | four | hold on
        | I want to book a table"""),
)  # fmt: skip
def test_a_name(wanted, value, reply):
    check(wanted, value, reply)


@each(
    (MONEY, 40.5, """forty dollars and fifty cents | forty dollars fifty | $40.50 | forty bucks fifty today
        | 40 pounds 50 | es: cuarenta con cincuenta | es: 40,50 euros | es: cuarenta euros con cincuenta
        | hi: चालीस रुपये पचास पैसे | forty and fifty cents"""),
    (MONEY, 0.75, "seventy five cents | 75p | es: setenta y cinco centavos | hi: pachhattar paise"),
    (MONEY, 1, "a dollar | one dollar"),
    (MONEY, 1.05, "a dollar and five cents | one dollar oh five"),
    (MONEY, 1500, """fifteen hundred | 1.5k | $1,500 | hi: डेढ़ हज़ार रुपये | es: mil quinientos pesos
        | ₹1500"""),
    (MONEY, 1000, "a grand | a thousand dollars on the 15th"),
    (MONEY, 50, "fifty dollars in 2 weeks | I can't do 200, maybe 50 | 40, no, 50 dollars"),
    (MONEY, None, "two $300 checks | fifty or sixty | more than 20 dollars 50 | some of it | a few hundred"),
)  # fmt: skip
def test_money(wanted, value, reply):
    check(wanted, value, reply)


@each(
    (BORN, "1958-04-23", """April twenty third fifty eight | the 23rd of the 4th 1958 | 2304 1958 | 23041958
        | four twenty three fifty eight | 04/23/58 | 23 04 19 58 | 23rd of April 1950 8 | 1958-04-23
        | in 1958, on the 23rd of April | April 23rd, it's 1958 | April 1958 the 23rd
        | April 22nd, no, the 23rd, 1958
        | April 23rd 1959, sorry, 1958 | es: el 23 del 4 del 58 | hi: 23 अप्रैल सन् 58
        | April 23rd, 1958, I'm 68"""),
    (BORN, "2005-03-04", "March 4th oh five | the 4th of the 3rd 2005 | March 4, two thousand and five"),
    (BORN, START, "March 4th | 1980 | March nineteen eighty | the 4th | it's in March"),
    (BORN, None, "03/04/1980 | March 4th 2031 | February 30th 1980 | I don't know | why?"),
)  # fmt: skip
def test_a_date_of_birth(wanted, value, reply):
    check(wanted, value, reply)


@pytest.mark.parametrize(
    ("zone", "day"), [("Europe/London", "1980-04-03"), ("America/Chicago", "1980-03-04")]
)
def test_a_births_digits_are_in_the_order_of_the_calls_country(zone, day):
    assert read(BORN, "0304 1980", NOW.astimezone(ZoneInfo(zone))).value == day


@each(
    (text("order_id"), "BD472", "B as in boy, D as in dog, four seven two | BD472"),
    (text("postcode"), "SW1A 1AA", "it's SW1A 1AA"),
    (text("phone"), "(202) 555-0142", "(202) 555-0142"),
    (text("phone"), "2025550142", "two oh two, triple five, oh one four two"),
    (text("phone"), START, "two oh two"),
    (text("email"), "Jo.Lee@example.com", "Jo.Lee@example.com"),
    (text("email"), "anna@example.com", "a double n a at example dot com"),
    (text("name"), "Dr. Maya Ortiz", "Dr. Maya Ortis, O R T I Z"),
    (text("name"), "maya ortiz", "maya ortiz"),
    (text("flat number"), "12 on the top floor", "12 on the top floor"),
)  # fmt: skip
def test_a_text_of_such_a_sort_is_read_alike_and_keeps_its_form(wanted, value, reply):
    check(wanted, value, reply)


@pytest.mark.parametrize(
    ("wanted", "words", "value"),
    [
        (ORDER, "A B 1 2 3 4", "AB-1234"),
        (US_PHONE, "202 555 0142", "+12025550142"),
        (EMAIL, "jo at example dot com", "jo@example.com"),
    ],
)
def test_each_is_found_in_a_sentence_about_other_things(wanted, words, value):
    said = Speech(
        "Table for 4 at 7, order A B 1 2 3 4, my number is 202 555 0142 and I'm on jo at example dot com",
        "en",
    )
    assert [(said.quote(m.start, m.end), m.value) for m in find_identifiers(wanted, said)] == [(words, value)]


@pytest.mark.parametrize("pattern", [r"(?:[A-Z0-9]*-?)*X", r"(?:.{0,8}){7}X", r"(?:A|AA|8|H)+(?:O|0)*X"])
def test_a_pattern_with_many_ways_through_it_is_still_searched(pattern):
    wanted = Wanted("answer", "code", pattern=pattern)
    assert read(wanted, "a eight oh to " * 30).value is None
