"""What a test caller says where the flow gives it no words."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class CallerWords:
    opens: str
    goes_on: str
    gives_up: str
    person: str
    not_now: str
    opt_out: str
    corrects: str  # around {what}
    # A check's `rewrites` turn a condition to the caller. These, applied in turn, put it in their mouth.
    rewrites: tuple[tuple[str, str], ...]
