"""Whether a step asked for a number that looks like a card's. What it asked for, it keeps."""

import re
from collections.abc import Iterator

from flows.engine.digits import joined, numbers_in, read_digits
from flows.engine.state import State
from flows.languages.text import straight, words_in
from flows.spec.card_fields import CARD, SECURITY_CODE, WORDS, names_a_card, spaced
from flows.spec.fields import Field
from flows.spec.flow import Flow
from flows.spec.identifiers import is_in_use
from flows.spec.paths import AiPath

_NUMBER = f"{WORDS.number}|{WORDS.code}"
_ASKS_FOR_ONE = re.compile(rf"(?<!\w)(?:{_NUMBER})(?!\w)", re.IGNORECASE)
_NAMES_ONE = re.compile(rf"\b(?:{_NUMBER}|{WORDS.ends_a_name})$|^{WORDS.starts_a_name}\b", re.IGNORECASE)
_MAY_NAME_ONE = re.compile(rf"\b{WORDS.may_end_a_name}$", re.IGNORECASE)
_OTHER_CARD = re.compile(rf"\b{WORDS.other_card}(?P<more> \w+)?$", re.IGNORECASE)
_PAYING = re.compile(rf"{CARD.pattern}|{SECURITY_CODE.pattern}|\b{WORDS.paying}\b", re.IGNORECASE)
_PHONE = re.compile(WORDS.phone, re.IGNORECASE)


def asked_for(flow: Flow, state: State, text: str) -> bool:
    step = flow.by_id[state.step]
    question = _question(state)
    if step.digit_counts:
        return len(read_digits(text).digits or "") in step.digit_counts
    # A number that the caller calls a card, or was charged on, is no order number.
    may_be_another = not _PAYING.search(text)
    if (field := step.question) and field.type in ("phone", "code"):
        return (may_be_another and _fits(flow, field, text)) or _is_another_card(field)
    if field and field.takes_digits:
        name = spaced(field.name)
        asks = _ASKS_FOR_ONE.search(f"{field.meaning} {flow.wording(step.own_words, state.language)}")
        if names_a_card(field.name, field.meaning, question if asks else ""):
            return True
        if _is_another_card(field):
            return True
        # A question may speak of a number and ask for a story, so then the answer must be the number alone.
        is_alone = (asks or _MAY_NAME_ONE.search(name)) and read_digits(text).alone
        if may_be_another and not _PHONE.search(name) and (_NAMES_ONE.search(name) or is_alone):
            return True

    spoken_of = set(words_in(f"{question} {text}"))
    for field, is_the_steps in _open_fields(flow, state):
        if names_a_card(field.name, field.meaning):
            if is_the_steps or CARD.search(question):
                return True
        elif may_be_another and _NAMES_ONE.search(name := spaced(field.name)) and not _PHONE.search(name):  # noqa: SIM102
            if not all(re.fullmatch(WORDS.says_nothing, word) for word in spoken_of & set(words_in(name))):
                return True
    return False


def _is_another_card(field: Field) -> bool:
    other = _OTHER_CARD.search(name := spaced(field.name))
    return bool(other and (not other["more"] or _NAMES_ONE.search(name)))


def _fits(flow: Flow, field: Field, text: str) -> bool:
    """Whether the long number is a real phone number, or what the code's pattern asks for."""
    digits = max(map(joined, numbers_in(text)), key=len, default="")
    if field.type == "phone":
        return len(digits) < 15 and (is_in_use(f"+{digits}") or is_in_use(digits, flow.settings.region))
    # A pattern that takes any run of digits says nothing about which this is.
    if not field.pattern or field.accept(digits[:8]):
        return False
    letters = "".join(
        word
        for word in re.findall(r"[\w']+", straight(text))
        if len(word) <= 2 or not word.replace("'", "").isalpha()
    )
    return any(field.accept(each) for each in (digits, letters, text))


def asked_for_code(flow: Flow, state: State) -> bool:
    """Whether the step is there to take a card's security code."""
    step = flow.by_id[state.step]
    names = [field.name for field, is_the_steps in _open_fields(flow, state) if is_the_steps]
    if step.question:
        names += [step.question.name, step.question.meaning]
        names += [_question(state)] if _ASKS_FOR_ONE.search(spaced(step.question.name)) else []
    elif step.digit_counts:
        names += [*step.stores, _question(state)]
    return any(SECURITY_CODE.search(spaced(name)) for name in names)


def _question(state: State) -> str:
    return next((said.text for _, said in reversed(state.history) if said.speaker == "agent"), "")


def _open_fields(flow: Flow, state: State) -> Iterator[tuple[Field, bool]]:
    """What a model may take from these words, and whether the step itself is there to take it."""
    step = flow.by_id[state.step]
    for path in (*step.paths, *flow.global_paths):
        if isinstance(path, AiPath):
            yield from ((field, path in step.paths) for field in path.collect if field.takes_digits)
    yield from ((field, True) for field in step.fields if field.takes_digits and not step.asks)
    for tool, name in flow.parameters_for(step):
        yield Field(name=name[:128]), tool.name == step.tool_name
