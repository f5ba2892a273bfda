"""Closing the gaps that another platform allows and Check doesn't."""

import copy
import re
from graphlib import CycleError, TopologicalSorter

from flows.convert.conditions import NOT_CONTAINS, judged_by_model
from flows.convert.draft import HANGS_UP, Draft, Json, always, describe, on_failure, tidy
from flows.convert.extraction import gather_wanted
from flows.convert.samples import add_samples
from flows.convert.source import Source
from flows.convert.source_text import WORDS, only_closes
from flows.convert.unanswered_nodes import move_on
from flows.convert.values import settle_names
from flows.spec import Flow
from flows.spec.check.tools import TOOL_NAME
from flows.spec.path_names import RESERVED_TOOL_NAMES
from flows.spec.paths import RulePath
from flows.spec.phrases import built_in
from flows.spec.rules import judge_path
from flows.spec.values import Scope

NO_FLOW = Flow.model_validate({"format": 1, "name": "-", "steps": [{"id": "end", "kind": "end"}]})
FAILURE = re.compile(WORDS.failure, re.I)
FAREWELL = re.compile(WORDS.farewell, re.I)
NEGATION = re.compile(WORDS.negation, re.I)


def finish(draft: Draft, *, one_namespace: bool) -> Json:
    for step in list(draft.steps.values()):
        _close_last_words(draft, step)
        _route_failure(draft, step)
        _give_way_on(draft, step)
    move_on(draft)
    gather_wanted(draft)
    _rewrite_negations(draft)
    _break_circles(draft)
    settle_names(draft, one_namespace=one_namespace)
    for step in draft.steps.values():
        _note_clock_takeover(draft, step)
    _note_reach(draft)
    add_samples(draft)
    for paths in (draft.global_paths, *(step["paths"] for step in draft.steps.values())):
        _number_paths(draft, paths)
    _list_languages(draft)
    return tidy(
        **draft.flow,
        variables=dict(draft.variables),
        global_paths=draft.global_paths,
        parts=draft.parts,
        tools=[tidy(**tool) for tool in draft.tools.values()],
        phrases=tidy(**draft.phrases),
        settings=draft.settings,
        steps=[tidy(**step) for step in draft.steps.values()],
    )


def _has(step: Json, when: str) -> bool:
    return any(path["when"] == when for path in step["paths"])


def _close_last_words(draft: Draft, step: Json) -> None:
    """A node with no way out that only says goodbye was meant to hang up."""
    if step["paths"] or step["id"] == draft.flow.get("start"):
        return
    line = step.get("line", "")
    words = " ".join(line.values()) if isinstance(line, dict) else line
    # Where there are global paths, a line may be waiting for one of them.
    last = FAREWELL.search(words) or not draft.global_paths
    if step["kind"] == "line" and words and last and not re.search("[?？؟]", words):
        step["kind"] = "end"
        step.pop("repeat_after_silence", None)
    elif step["kind"] == "reply" and "uses" not in step and only_closes(step.get("instructions", "")):
        step["uses"] = "end_call"
    else:
        return
    if draft.is_part:
        step["outcome"] = HANGS_UP
    draft.note(step, "Its node had last words and no way out, so it now hangs up after them.")


def _route_failure(draft: Draft, step: Json) -> None:
    """After a failed tool only a rule path is taken, so an edge worded for failure gets a rule too."""
    if step["kind"] not in ("action", "send", "transfer"):
        return
    for path in step["paths"]:
        words = path.get("condition", "")
        if FAILURE.search(words) and not NEGATION.search(words):
            step["paths"].insert(0, {"to": path["to"], **on_failure()})
            return
    if step["kind"] == "transfer":
        for path in step["paths"]:
            if path["when"] != "rule":
                draft.note(step, f'The path "{describe(path)}" is never taken: a transfer leaves the flow.')


def _give_way_on(draft: Draft, step: Json) -> None:
    """Without an always path the call would drop into whichever step is listed next."""
    if step["kind"] not in ("say", "branch", "action", "send", "part") or _has(step, "always"):
        return
    if step["kind"] == "say":
        step["kind"] = "line"
        return
    if step["kind"] == "branch" and step["paths"] and not _has(step, "ai"):
        line = {code: built_in("trouble", code, "en") for code in draft.flow["languages"] or ["en"]}
        way = draft.extra(f"{step['id']}_no_match", "end", line=line, outcome="failed")
        draft.note(step, f"Nothing said where to go when no rule holds, so the call ends at {way['id']}.")
    else:
        instructions = "Tell the caller the result, if there is one, and find out what they want next."
        way = draft.extra(f"after_{step['id']}", "reply", instructions=instructions)
        way["paths"] = copy.deepcopy(step["paths"])
        draft.note(step, f"Nothing said where to go when no path fits, so the call waits at {way['id']}.")
    step["paths"].append({"to": way["id"], **always("Otherwise")})


def _is_negated(path: Json) -> bool:
    return any(rule["op"] == NOT_CONTAINS for rule in path.get("rules", []))


def _rewrite_negations(draft: Draft) -> None:
    """ "Doesn't contain" becomes: if it does contain, skip to a branch that holds the later paths."""
    for index, path in enumerate(draft.global_paths):
        if _is_negated(path):
            tests = (f"{{{rule['field']}}} {rule['op']} {rule.get('value', '')}" for rule in path["rules"])
            words = (" or " if path.get("match") == "any" else " and ").join(tests)
            draft.global_paths[index] = {"to": path["to"], **judged_by_model(Source({}, draft.notes), words)}
    waiting = [(step, step["id"]) for step in draft.steps.values()]
    for step, home in waiting:
        rules = [part for path in step["paths"] if path["when"] == "rule" for part in _one_by_one(path)]
        at = next((index for index, path in enumerate(rules) if _is_negated(path)), None)
        if at is None:
            continue
        rest = draft.extra(f"{home}_otherwise", "branch")
        rest["paths"] = rules[at + 1 :] + [path for path in step["paths"] if path["when"] != "rule"]
        if not _has(rest, "always"):
            rest["paths"].append({"to": home, **always("Stay")})
        tests = rules[at]["rules"]
        contains = [rule | {"op": "contains"} for rule in tests if rule["op"] == NOT_CONTAINS]
        others = [{"field": r["field"], "op": "exists"} if r["op"] == NOT_CONTAINS else r for r in tests]
        step["paths"] = [
            *rules[:at],
            {"to": rest["id"], "when": "rule", "match": "any", "rules": contains},
            rules[at] | {"rules": others},
            {"to": rest["id"], **always()},
        ]
        draft.note(step, f'There is no "doesn\'t contain" rule, so its later paths moved to {rest["id"]}.')
        waiting.append((rest, home))


def _one_by_one(path: Json) -> list[Json]:
    if path.get("match") == "any" and _is_negated(path):
        return [path | {"match": "all", "rules": [rule]} for rule in path["rules"]]
    return [path]


def _break_circles(draft: Draft) -> None:
    while True:
        passing = {key: step for key, step in draft.steps.items() if step["kind"] in ("say", "branch")}
        try:
            TopologicalSorter(
                {key: [p["to"] for p in step["paths"]] for key, step in passing.items()}
            ).prepare()
            return
        except CycleError as error:
            step = max((passing[key] for key in error.args[1]), key=lambda step: step["kind"] == "say")
            step["kind"] = "line"
            draft.note(step, "It was in a circle of nodes that never listen, so it now waits for the caller.")


def _note_clock_takeover(draft: Draft, step: Json) -> None:
    """Rules come before AI paths, so rules on the hour that cover the whole day hide them all."""
    hour = "recipient_data.current_hour"
    paths = [
        RulePath.model_validate(path)
        for path in step["paths"]
        if path["when"] == "rule" and all(rule["field"] == hour for rule in path["rules"])
    ]
    day = (Scope(NO_FLOW, {hour: now}) for now in range(24))
    if _has(step, "ai") and all(any(judge_path(path, scope).holds for path in paths) for scope in day):
        draft.note(
            step, "As in the source, one of its rules holds at every hour, so no AI path is ever taken."
        )


def _note_reach(draft: Draft) -> None:
    actions = {step["tool"] for step in draft.steps.values() if step["kind"] == "action"}
    for name, tool in draft.tools.items():
        if tool.get("steps") == []:
            draft.notes.add(
                "", f"No node used the tool {name}. Any reply step may call it until you limit it."
            )
        elif name in actions and any(draft.steps[step]["kind"] == "reply" for step in tool.get("steps", [])):
            draft.notes.add(
                "", f"An action runs the tool {name}, so reply steps may call it only if it is read-only."
            )


def _number_paths(draft: Draft, paths: list[Json]) -> None:
    """Rules keep the source's order, and a tool name that Check would refuse is made afresh."""
    for when in ("rule", "always", "event"):
        for order, path in enumerate(path for path in paths if path["when"] == when):
            path.update({"order": order} if order else {})
    taken = {*RESERVED_TOOL_NAMES, *draft.tools}
    for path in paths:
        if (name := path.get("tool_name")) and (name in taken or not TOOL_NAME.fullmatch(name)):
            draft.notes.add(
                "", f'The path to {path["to"]} can\'t keep the tool name "{name}", so it has a new one.'
            )
            del path["tool_name"]
        taken.add(path.get("tool_name", ""))


def _list_languages(draft: Draft) -> None:
    spoken = [step.get(key) for step in draft.steps.values() for key in ("line", "samples")]
    for texts in (draft.flow.get("welcome"), *spoken):
        # The first language is the default, so it mustn't hang on the order of an object's keys.
        for language in sorted(
            texts if isinstance(texts, dict) else (), key=lambda code: (code != "en", code)
        ):
            draft.speaks(language)
