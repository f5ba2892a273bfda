"""Mistakes in the lists of models that stand in for one that fails."""

from collections.abc import Iterator

from pydantic import ValidationError

from flows.spec.base import BUILTIN, MOST_FALLBACKS, Model
from flows.spec.check.finding import Finding
from flows.spec.flow import Flow
from flows.spec.steps import ReplyStep


def fallback_errors(flow: Flow) -> Iterator[Finding]:
    """A voice's other keys are its provider's to judge."""
    for language, voice in flow.models.voices.items():
        listed = voice.get("fallback") if isinstance(voice, dict) else None
        if listed is not None and not _is_a_list_of_voices(listed):
            yield Finding(
                None,
                f'"models.voices.{language}.fallback" must be a list of up to {MOST_FALLBACKS} providers\' '
                'names, or of voices that each have a "provider" and no "fallback".',
            )


def fallback_warnings(flow: Flow) -> Iterator[Finding]:
    choices: list[tuple[str | None, str, Model]] = [
        (None, "models.decision", flow.models.decision),
        (None, "models.reply", flow.models.reply),
    ]
    for step in flow.steps:
        choices.append((step.id, "decision_model", step.decision_model))
        if isinstance(step, ReplyStep):
            choices.append((step.id, "model", step.model))
    for step_id, key, choice in choices:
        names = [choice.provider, *(each.provider for each in choice.fallback or ())]
        if BUILTIN in names[:-1]:
            yield Finding(step_id, f'In "{key}", no fallback after "{BUILTIN}" is ever used. Put it last.')


def _is_a_list_of_voices(listed: object) -> bool:
    if not isinstance(listed, list) or any(isinstance(each, dict) and "fallback" in each for each in listed):
        return False
    names = [each.get("provider") if isinstance(each, dict) else each for each in listed]
    try:
        Model.model_validate({"fallback": [{"provider": name} for name in names]})
    except ValidationError:
        return False
    return all(names)
