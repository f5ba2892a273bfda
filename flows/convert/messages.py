"""Text messages and warm transfers. Both need fixed words here, where a source may have had a prompt."""

import re

from flows.convert.draft import Draft, Json, always, on_failure, tidy
from flows.convert.source import Source

QUOTED = re.compile(r"[\"“]([^\"”\[]{1,800} [^\"”\[]{1,800})[\"”]")
EXTENSION = re.compile(r"(?:[0-9*#,]|\{[\w.]+\})+")
PLAIN_BRIEF = "A call is being handed to you. The caller last said: {_message}"


def send_step(draft: Draft, step_id: str, source: Source, text: str, *, fixed: bool, **keys: object) -> Json:
    """A prompt is never texted to anyone: with no words of its own, the step fails until it is given some."""
    if not fixed and len(quoted := QUOTED.findall(text)) == 1:
        source.note(f'A model wrote its text message. Step {step_id} sends the words that "{text}" quotes.')
        text = quoted[0]
    elif not (fixed and text):
        wish = f' from "{text}"' if text else ""
        source.note(
            f"A model wrote its text message{wish}. Write step {step_id}'s text: until then it fails."
        )
        text = f"{{text_of_{step_id}}}"
    return draft.add(step_id, "send", **({"by": "sms", "to": "{call.person}", "text": text} | tidy(**keys)))


def offer_send(draft: Draft, step: Json, send: Json, condition: str, source: Source) -> None:
    """For a model's tool: the call sends the message, and comes back to its step."""
    draft.link(
        step, send["id"], {"when": "ai", "condition": condition or "The caller asks for a text"}, source
    )
    for path in (on_failure(), always("Sent")):
        draft.link(send, step["id"], path, source)


def brief(source: Source, words: str, prompt: str = "") -> str:
    source.note("Whoever picks up this warm transfer must press 1 to take the call.")
    if not words:
        wish = f' from "{prompt}"' if prompt else ""
        source.note(
            f"A model briefed them{wish}. They now hear the caller's last words: write a better brief."
        )
    return words or PLAIN_BRIEF


def extension(draft: Draft, source: Source) -> str:
    # In the carriers' own spelling, a w is a pause.
    keys = re.sub(r"\{[^{}]*\}|[wW\s-]", _key, written := draft.words(source, "extension"))
    if written and not EXTENSION.fullmatch(keys):
        source.note(f'The extension "{written}" can\'t be keyed, so it was left out.')
        return ""
    return keys


def _key(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("{") else "," if found[0] in "wW" else ""
