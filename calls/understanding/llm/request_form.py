"""The caller's requests, which ride in whatever else a model is asked on that turn."""

from dataclasses import asdict
from typing import Any

from calls.understanding.llm import callback, forms
from calls.understanding.llm.conversation import language_name
from flows.engine.effects import Understand
from flows.engine.inputs import Asked, Reading
from flows.spec.flow import Request

MEANINGS: dict[Request, str] = {
    "opt_out": "they want no more calls or messages, ever. Refusing an offer, cancelling an order or "
    "wanting a call at another time is not this",
    "language": "they ask to go on in another language",
    "person": "they ask to speak to a person",
    "not_now": "they want to stop talking or not to be rung here or now, or say plainly that this is a wrong "
    "number. Only being busy, or somewhere loud, is not this",
    "question": "they ask a question of their own that no path covers, whether or not they also answer",
    "repeat": "they didn't hear, or ask for it to be said again",
    "wait": "they ask the agent to hold on for a moment, or go to fetch someone",
}
# One key for both, as every key costs the caller a wait on every turn.
CAVEATS = {
    "doubtful": 'an opt_out that may mean something else: a condition ("if I pay, will you stop calling?"), '
    "another number, or a product to block or opt out of",
    "goes_on": "an opt_out or a not_now whose words also carry on the call's business or ask for more",
}


def _has_languages(effect: Understand) -> bool:
    return bool(effect.requests) and len(effect.languages) > 1


def _has_caveats(requests: list[Request]) -> bool:
    return "opt_out" in requests or "not_now" in requests


def allowed(effect: Understand) -> list[Request]:
    """No words make no request, and a flow of one language has none to switch to."""
    found = [each for each in effect.requests if each != "language" or _has_languages(effect)]
    return found if effect.text.strip() else []


def keys(effect: Understand) -> dict[str, forms.Schema]:
    if not (requests := allowed(effect)):
        return {}
    found = {"request": forms.nullable("string", requests)}
    if _has_caveats(requests):
        found["caveat"] = forms.nullable("string", list(CAVEATS))
    if _has_languages(effect):
        found["language"] = forms.nullable("string", effect.languages)
    if "not_now" in requests:
        found |= {"wrong_number": forms.nullable("boolean"), "callback_at": forms.nullable("string")}
    return found


def explain(effect: Understand) -> str:
    if not (requests := allowed(effect)):
        return ""
    lines = ['"request": null, unless the caller\'s latest words plainly make one of these requests:']
    lines += [f"- {request}: {MEANINGS[request]}." for request in requests]
    if _has_caveats(requests):
        lines += ['"caveat": null, or:', *(f"- {name}: {meaning}." for name, meaning in CAVEATS.items())]
    if _has_languages(effect):
        lines.append(
            f'"language": the call is in {language_name(effect.language)}, and can be in '
            f"{', '.join(map(language_name, effect.languages))}. Give the code of the one that the caller "
            "asks for, or has just spoken a whole sentence in. Else null."
        )
    if "not_now" in requests:
        lines.append('"wrong_number": true when they say that this is a wrong number. Else null.')
        lines.append(callback.explain(effect.now, effect.their_now))
    return "\n".join(lines)


def reading(effect: Understand, filled: forms.Filled, **found: Any) -> Reading:
    """`found`, with the form's verdict on requests if it has one that makes sense."""
    found |= {"id": effect.id, "model": filled.model, **asdict(filled.completion.usage)}
    requests, given = allowed(effect), filled.keys.get("request", ...)
    request: Any = forms.one_of(given, requests)
    if not requests or not (request or given is None or forms.one_of(given, ["none", "null"])):
        return Reading(**found)

    language = forms.one_of(filled.keys.get("language"), effect.languages)
    language = None if language == effect.language else language
    if request is None or (request == "language" and language is None):
        return Reading(**found, judged=True, language=language)
    chances = filled.chances("request", [None, *requests])
    if chances and chances[0] > chances[1 + requests.index(request)]:
        # A schema can force a weak model from an opening quote into a request that it didn't believe.
        return Reading(**found)
    is_later, when = request == "not_now", filled.keys.get("callback_at")
    caveat = forms.one_of(filled.keys.get("caveat"), list(CAVEATS))
    asked = Asked(
        request=request,
        doubtful=request == "opt_out" and caveat == "doubtful",
        goes_on=request in ("opt_out", "not_now") and caveat == "goes_on",
        reason=filled.reason,
        wrong_number=is_later and filled.keys.get("wrong_number") is True,
        callback_at=callback.moment(when, effect.text, effect.language, effect.their_now)
        if is_later
        else None,
        **filled.sureness("request", [None, *requests]),
    )
    return Reading(**found, judged=True, asked=asked, language=language)
