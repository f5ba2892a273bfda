"""The rehearsal's callers, as staff write them. docs/phone-calls.md has the format."""

import random
import re
from dataclasses import dataclass, field

from flows.spec.limits import TURN_CHARACTERS

UNANSWERED = ("busy", "no answer", "invalid number")
ACTIONS = (*UNANSWERED, "mailbox", "agree", "silence", "hang up")
DEFAULT = """\
# Agrees | share 10 | ends in 00
[agree]

# Declines | share 2 | ends in 01
No, thank you.
No.
No, that's all.

# Busy | share 2 | ends in 02
[busy]

# No answer | share 2 | ends in 03
[no answer]

# Mailbox | share 1 | ends in 04
[mailbox]

# Opts out | share 1 | ends in 05
Please stop calling me.

# Hangs up | share 1 | ends in 06
[hang up]
"""


@dataclass(frozen=True)
class Act:
    kind: str  # `say`, `keys`, or one of ACTIONS
    text: str = ""


@dataclass
class ScriptedCaller:
    name: str
    share: int = 1
    endings: tuple[str, ...] = ()
    turns: list[Act] = field(default_factory=list)


def read(script: str) -> list[ScriptedCaller]:
    """Raises ValueError, naming the line."""
    callers: list[ScriptedCaller] = []
    for number, line in enumerate(map(str.strip, script.lstrip("\ufeff").splitlines()), 1):
        try:
            if line.startswith("#"):
                callers.append(_heading(line))
            elif line:
                callers = callers or [ScriptedCaller("Caller")]
                callers[-1].turns.append(_turn(line, callers[-1].turns))
        except ValueError as error:
            raise ValueError(f"Line {number}: {error}") from None
    if empty := next((caller for caller in callers if not caller.turns), None):
        raise ValueError(f"“{empty.name}” does nothing. Give it a line, or an action such as [hang up].")
    if not any(caller.share for caller in callers):
        raise ValueError("At least one caller needs a share above 0.")
    return callers


def cast(callers: list[ScriptedCaller], number: str, attempt: int) -> ScriptedCaller:
    """The same number, on the same attempt, always gets the same caller."""
    named = [(len(end), caller) for caller in callers for end in caller.endings if number.endswith(end)]
    if named:
        return max(named, key=lambda match: match[0])[1]
    return random.Random(f"{number} {attempt}").choices(callers, [caller.share for caller in callers])[0]


def _heading(line: str) -> ScriptedCaller:
    name, *options = (" ".join(part.split()) for part in line.lstrip("#").split("|"))
    caller = ScriptedCaller(name or "Caller")
    for option in filter(None, options):
        if share := re.fullmatch(r"share ([0-9]{1,6})", option, re.IGNORECASE):
            caller.share = int(share[1])
        elif endings := re.fullmatch(r"ends in ([0-9][0-9, ]*)", option, re.IGNORECASE):
            caller.endings = tuple(endings[1].replace(",", " ").split())
        else:
            raise ValueError(f"“{option[:40]}” isn't understood. Write “share 3” or “ends in 42”.")
    return caller


def _turn(line: str, before: list[Act]) -> Act:
    if before and before[0].kind in (*UNANSWERED, "mailbox"):
        raise ValueError(f"Nothing can follow [{before[0].kind}]. Begin another caller with # and a name.")
    if not line.startswith("["):
        if len(line) > TURN_CHARACTERS:
            raise ValueError(f"A caller can say {TURN_CHARACTERS:,} characters at a time.")
        return Act("say", line)
    action = " ".join(line.lower().strip("[]").split())
    if keys := re.fullmatch(r"keys ([0-9*# ]{1,64})", action):
        return Act("keys", keys[1].replace(" ", ""))
    if action not in ACTIONS:
        known = ", ".join(f"[{name}]" for name in (*ACTIONS, "keys 12#"))
        raise ValueError(f"{line[:40]} isn't an action. There are {known}.")
    if before and action in (*UNANSWERED, "mailbox"):
        raise ValueError(f"[{action}] stands alone. Begin another caller with # and a name.")
    return Act(action)
