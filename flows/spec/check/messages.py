"""Messages that couldn't be sent as they are written."""

import re
from collections.abc import Iterator

from flows.spec.check.numbers import number_fault
from flows.spec.names import VARIABLE
from flows.spec.steps import SendStep

LONGEST_SMS = 1600
_ADDRESS = re.compile(r"(?!.*=\?)[A-Za-z0-9!#$%&'*+/=?^_`|~.-]{1,64}@(?:[\w-]{1,63}\.){1,8}[\w-]{2,63}")


def addresses_in(written: str) -> list[str]:
    """Empty unless it is only plain addresses, so that nothing else can reach a header."""
    listed = [each.strip(" ") for each in written.split(",") if each.strip(" ")]
    return listed if all(map(_ADDRESS.fullmatch, listed)) else []


def message_warnings(step: SendStep) -> Iterator[str]:
    for key, written in (("to", step.to.strip()), ("from", step.sender.strip())):
        if not written or VARIABLE.search(written):
            continue
        if step.by == "email" and not addresses_in(written):
            yield f'"{key}" is "{written[:40]}", which isn\'t an e-mail address. Give one like a@b.com.'
        elif step.by == "sms" and number_fault(written):
            yield f'"{key}" is "{written[:40]}", which isn\'t a phone number. Write one such as +12025550123.'
    if step.by == "email" and re.search(r"\{call\.(from|to|person)\}", step.to):
        yield '"to" is a phone number, but this is an e-mail. Give an address, or send it by sms.'
    if step.by == "sms" and step.subject:
        yield 'A text message has no "subject", so it is left out. Put it in "text".'
    texts = step.text.values() if isinstance(step.text, dict) else [step.text]
    if step.by == "sms" and any(len(VARIABLE.sub("", text)) > LONGEST_SMS for text in texts):
        yield f'"text" is over {LONGEST_SMS:,} characters, which is too long for a text message. Shorten it.'
