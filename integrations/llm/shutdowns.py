"""OpenAI's last day for each model that has one."""

import re
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# Those that the SDK doesn't list.
ANNOUNCED = {
    **dict.fromkeys(
        ("tts-1", "tts-1-1106", "tts-1-hd", "tts-1-hd-1106", "gpt-4o-mini-tts"), date(2027, 1, 6)
    ),
    **dict.fromkeys(("gpt-realtime", "gpt-realtime-mini"), date(2027, 1, 20)),
    **dict.fromkeys(
        ("whisper-1", "gpt-4o-transcribe", "gpt-4o-transcribe-diarize", "gpt-4o-mini-transcribe"),
        date(2027, 2, 26),
    ),
}
ENTRY = re.compile(r'((?:"[^"\s]+",?\s*)+):\s+Announced\s+shutdown\s+date:\s+(\d{4}-\d\d-\d\d)')


@cache
def _last_days() -> dict[str, date]:
    """The SDK has them only as a string below its list of models, and importing it takes a second."""
    sdk = find_spec("openai")
    source = Path(sdk.origin if sdk and sdk.origin else "").parent / "types/shared/chat_model.py"
    entries = ENTRY.findall(source.read_text(encoding="utf-8")) if source.is_file() else []
    listed = {name: day for names, day in entries for name in re.findall(r'"([^"\s]+)"', names)}
    return ANNOUNCED | {name: date.fromisoformat(day) for name, day in listed.items()}


def shutdown_warning(model: str, today: date) -> str:
    name = model.removeprefix("ft:").partition(":")[0]
    days = _last_days()
    if not (day := days.get(name) or days.get(re.sub(r"-\d{4}-\d\d-\d\d$", "", name))):
        return ""
    return f"OpenAI's last day for {model} {'was' if day < today else 'is'} {day}. Choose another model."
