"""What a language's folder fills in."""

from dataclasses import dataclass

from flows.languages.parts.answers import AnswerWords
from flows.languages.parts.callers import CallerWords
from flows.languages.parts.checks import CheckWords
from flows.languages.parts.contact_files import CellWords, HeadingWords, MarkWords
from flows.languages.parts.deciding import DecidingWords
from flows.languages.parts.forms import FormWords
from flows.languages.parts.imports import ImportWords
from flows.languages.parts.knowledge import KnowledgeWords
from flows.languages.parts.letters import LetterWords
from flows.languages.parts.payments import CardWords, MoneyWords
from flows.languages.parts.phone import MailboxWords, SpeechModels, TurnWords
from flows.languages.parts.phrases import CallbackPhrases, Phrases
from flows.languages.parts.pronunciation import Pronunciation
from flows.languages.parts.questions import QuestionWords
from flows.languages.parts.requests import RequestWords
from flows.languages.parts.screeners import ScreenerWords
from flows.languages.parts.spellings import Spellings
from flows.languages.parts.values import DateWords, NumberWords, TruthWords, ZoneWords


@dataclass(frozen=True, kw_only=True)
class Language:
    """No part has a default, so none is forgotten. With None, it is treated as an unlisted language."""

    code: str
    answers: AnswerWords | None
    forms: FormWords[str, str] | None
    requests: RequestWords | None
    deciding: DecidingWords | None
    spellings: Spellings | None
    letters: LetterWords | None
    numbers: NumberWords | None
    dates: DateWords | None
    zones: ZoneWords | None
    truths: TruthWords | None
    money: MoneyWords | None
    cards: CardWords | None
    phrases: Phrases | None
    callbacks: CallbackPhrases | None
    turns: TurnWords | None
    mailbox: MailboxWords | None
    screeners: ScreenerWords | None
    checks: CheckWords | None
    questions: QuestionWords | None
    callers: CallerWords | None
    speech: SpeechModels | None
    knowledge: KnowledgeWords | None
    headings: HeadingWords | None
    marks: MarkWords | None
    cells: CellWords | None
    imports: ImportWords | None
    pronunciation: type[Pronunciation] | None
