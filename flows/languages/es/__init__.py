from flows.languages.language import Language

from .answers import ANSWERS
from .callers import CALLERS
from .checks import CHECKS
from .contact_files import CELLS, HEADINGS, MARKS
from .deciding import DECIDING
from .forms import FORMS
from .imports import IMPORTS
from .knowledge import KNOWLEDGE
from .letters import LETTERS
from .payments import CARDS, MONEY
from .phone import MAILBOX, SPEECH, TURNS
from .phrases import CALLBACKS, PHRASES
from .pronunciation import SpanishPronunciation
from .questions import QUESTIONS
from .requests import REQUESTS
from .screeners import SCREENERS
from .spellings import SPELLINGS
from .values import DATES, NUMBERS, TRUTHS, ZONES

SPANISH = Language(
    code="es",
    answers=ANSWERS,
    forms=FORMS,
    requests=REQUESTS,
    deciding=DECIDING,
    spellings=SPELLINGS,
    letters=LETTERS,
    numbers=NUMBERS,
    dates=DATES,
    zones=ZONES,
    truths=TRUTHS,
    money=MONEY,
    cards=CARDS,
    phrases=PHRASES,
    callbacks=CALLBACKS,
    turns=TURNS,
    mailbox=MAILBOX,
    screeners=SCREENERS,
    checks=CHECKS,
    questions=QUESTIONS,
    callers=CALLERS,
    speech=SPEECH,
    knowledge=KNOWLEDGE,
    headings=HEADINGS,
    marks=MARKS,
    cells=CELLS,
    imports=IMPORTS,
    pronunciation=SpanishPronunciation,
)
