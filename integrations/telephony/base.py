"""What a carrier's folder provides (`Driver`), and what it is given to reach calls with (`Switchboard`)."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Protocol
from uuid import UUID

RING_SECONDS = 30
KEY_SECONDS = 5  # after a brief, to press 1 in
LETTERS_A_SECOND = 12  # of slow speech
NOT_TAKEN = "Whoever picked up didn't press 1 to take the call. It may have been a mailbox."


class Fate(StrEnum):
    """What became of the request to dial. The last five rang nobody, and say whose the refusal is."""

    WAITING = "waiting"  # it hasn't left
    UNKNOWN = "unknown"  # it left, or may have, and no clear answer came: count it as a ring
    DIALLED = "dialled"
    NOT_DIALLED = "not_dialled"  # the moment's: it may work later
    MISCONFIGURED = "misconfigured"  # the account's: nobody can be rung until it is mended
    COUNTRY_BARRED = "country_barred"  # the account's, but only for this number's country
    BLOCKED = "blocked"  # the carrier's own block, on this number or on many like it
    REFUSED = "refused"  # the number's: it will never ring


class Progress(StrEnum):
    """How far the carrier has got with a call, in order. From BUSY on, the call is over."""

    QUEUED = "queued"
    RINGING = "ringing"
    ANSWERED = "answered"
    BUSY = "busy"
    NO_ANSWER = "no_answer"
    FAILED = "failed"
    COMPLETED = "completed"

    @property
    def rank(self) -> int:
        return min(list(Progress).index(self), 3)

    @property
    def is_final(self) -> bool:
        return self.rank == 3


class CarrierError(Exception):
    """The carrier didn't do as asked. The message is fit for staff. `fate` matters only for a dial."""

    def __init__(self, message: str, fate: Fate = Fate.UNKNOWN) -> None:
        super().__init__(message)
        self.fate = fate


@dataclass(frozen=True)
class Handover:
    """Whom a transfer rings. With a `brief`, they hear it alone, and have the call only if they press 1."""

    number: str
    keys: str = ""  # pressed once the number answers; each w waits half a second
    brief: str = field(default="", repr=False)
    language: str = ""

    @property
    def times(self) -> int:
        """How often the brief is said. An extension's phone is still ringing when it begins."""
        return 2 + (math.ceil(RING_SECONDS / self._round) if self.keys else 0)

    @property
    def seconds(self) -> float:
        """The longest from the first ring until it is known how the transfer went."""
        return RING_SECONDS + len(self.keys) + (self.times * self._round if self.brief else 0)

    @property
    def _round(self) -> float:
        return len(self.brief) / LETTERS_A_SECOND + KEY_SECONDS + 1


@dataclass(frozen=True)
class PhoneCall:
    """A call, as far as a carrier needs to know it."""

    id: UUID
    reference: str  # the carrier's name for it, once known
    from_number: str
    to_number: str
    inbound: bool
    progress: Progress
    detects_mailbox: bool
    leaves_message: bool
    sent_at: datetime | None
    handover: Handover | None = None  # one with a brief, until it is known how that went
    is_transferred: bool = False

    @property
    def our_number(self) -> str:
        return self.to_number if self.inbound else self.from_number


@dataclass(frozen=True)
class Report:
    """What the carrier says of a call."""

    reference: str
    progress: Progress
    fault: str = ""
    fate: Fate = Fate.DIALLED
    sip_status: int = 0  # when that is all that the fate rests on
    seconds: int = 0  # from the answer to the end, if the carrier says
    is_presumed: bool = False  # RINGING only because the call is neither answered nor over


class Switchboard(Protocol):
    """One carrier's way to its own calls. Telling it the same thing twice, or late, does no harm."""

    no_room_for: str  # the reference of a call that `incoming` turned away as the server is full or stopping

    def find(self, call_id: UUID | None, reference: str = "") -> PhoneCall | None: ...

    def incoming(self, reference: str, from_number: str, to_number: str) -> PhoneCall | None:
        """None when no agent answers that number, or there is no room for the call."""

    def report(self, call_id: UUID, report: Report) -> None: ...

    def machine(self, call_id: UUID, *, ready: bool, fax: bool = False) -> None:
        """The carrier guesses that a machine answered; with `ready`, its greeting is over."""

    def transfer_ended(self, call_id: UUID, failure: str = "") -> None: ...
