"""The form of a step: only the keys that its kind has."""

from typing import Any, get_args

from flows.admin import inputs
from flows.admin.parts import Document, PartForm, field_rows, value_rows
from flows.spec.fields import FieldType
from flows.spec.steps import Step

KINDS = {
    "reply": ("AI reply", "auto_awesome", "The AI speaks from your instructions, then listens."),
    "line": ("Fixed line", "chat_bubble", "Says your words, then listens."),
    "say": ("Say", "campaign", "Says your words, and moves on."),
    "branch": ("Branch", "call_split", "Says nothing, and takes one of its paths."),
    "ask": ("Ask", "help", "Asks word for word, and stores a typed answer."),
    "confirm": ("Confirm", "fact_check", "Reads answers back, and waits for a clear yes."),
    "keypad": ("Keypad", "dialpad", "Collects digits."),
    "action": ("Action", "bolt", "Calls one of your tools, and moves on."),
    "transfer": ("Transfer", "phone_forwarded", "Hands the caller to a person."),
    "end": ("End", "call_end", "Says goodbye, and hangs up."),
}
KEYS = {
    get_args(kind.model_fields["kind"].annotation)[0]: set(kind.model_fields)
    for kind in get_args(get_args(Step)[0])
}
VARIABLES = "Put a value in with braces, such as {first_name}."


class StepForm(PartForm):
    def __init__(self, data: Any, document: Document, index: int | None, kind: str, revision: int) -> None:
        steps = document["steps"]
        old = {"id": ""} if index is None else steps[index]
        if old.get("kind") != kind and (words := old.get("line") or old.get("samples")):
            # A line's words carry over as a reply's sample, and back.
            old = old | {"line": words, "samples": words}
        super().__init__(
            data, document, {k: v for k, v in old.items() if k in KEYS[kind]} | {"kind": kind}, revision
        )
        self.index, self.kind = index, kind
        self.tools = [tool["name"] for tool in document.get("tools") or []]

        self.section()
        self.key(
            "id", inputs.text("Id", "Letters, digits and _. Paths follow when you rename it.", required=True)
        )
        self.key("title", inputs.text("Title"))
        if "line" in KEYS[kind]:
            label = {"ask": "Question", "action": "Holding line"}.get(kind, "Line")
            self.spoken(
                "line", label, "Leave it empty to have it worded for you." if kind == "confirm" else VARIABLES
            )
        getattr(self, f"_{kind}", lambda: None)()
        self._place(steps)
        self._timing()
        if kind == "reply":
            self.model("model", "Reply model")
        if kind not in ("end", "transfer"):
            self.model("decision_model", "Decision model")

    def _reply(self) -> None:
        self.key(
            "instructions", inputs.text("Instructions", f"What the AI should do here. {VARIABLES}", rows=5)
        )
        self.spoken("samples", "Sample", "How it might sound. With no LLM, this is what is said.")
        self.key("extract", field_rows("Fields to pick up", "Stored whenever the caller mentions them."))
        self.key("knowledge", inputs.Commas("Knowledge bases", "Their names, with commas.", rows=0))
        uses = [
            ("", "Nothing"),
            ("end_call", "End the call"),
            ("transfer", "Transfer"),
            *inputs.named(self.tools),
        ]
        self.key("uses", inputs.choice("Must use", uses))
        self.key("outcome", inputs.text("Outcome", "If it ends the call.", hint="completed"))
        self.key("number", inputs.text("Number", "If it transfers."))

    def _branch(self) -> None:
        if not any(path["when"] == "always" for path in self.part.get("paths") or []):
            about = "Where the call goes when no other path is taken."
            self.ask("otherwise", inputs.choice("Otherwise go to", self.step_options, about, required=True))

    def _ask(self) -> None:
        self.key("answer.name", inputs.text("Store the answer as", required=True))
        self.key("answer.type", inputs.choice("Type", inputs.named(get_args(FieldType))), "text")
        self.key("answer.choices", inputs.Lines("Choices", "One on each line, for a choice."))
        if isinstance(written := self.initial["answer.choices"], str):
            self.initial["answer.choices"] = [item.strip() for item in written.split(",")]
        self.key("answer.meaning", inputs.text("Meaning"))
        self.key("required", inputs.flag("Required", "End the call when there is no clear answer."))

    def _confirm(self) -> None:
        asks = [step["id"] for step in self.document["steps"] if step["kind"] == "ask"]
        in_order = list(dict.fromkeys([*(self.part.get("reads") or []), *asks]))
        self.key("reads", inputs.several("Answers to read back", inputs.named(in_order)))

    def _keypad(self) -> None:
        self.key("save_as", inputs.text("Store the digits as", required=True))
        self.key("min_digits", inputs.number("Fewest digits", hint=1))
        self.key("max_digits", inputs.number("Most digits", hint=20))
        self.key("finish_key", inputs.text("Finish key", hint="#"))
        self.key("secret", inputs.flag("Secret", "Only tools and rules see the digits."))

    def _action(self) -> None:
        about = "" if self.tools else "This agent has no tools yet. Add one on its page first."
        self.key(
            "tool", inputs.choice("Tool", [("", "Choose…"), *inputs.named(self.tools)], about, required=True)
        )
        self.key("arguments", value_rows("Arguments", VARIABLES))
        self.key("save_as", inputs.text("Store its answer as"))

    def _transfer(self) -> None:
        self.key("number", inputs.text("Number", "Leave it empty for the agent's handover number."))

    def _end(self) -> None:
        self.key("outcome", inputs.text("Outcome", "How the call is counted.", hint="completed"))

    def _place(self, steps: list[Document]) -> None:
        others = [option for at, option in enumerate(self.step_options) if at != self.index]
        if self.index is not None:
            at = self.index
        else:
            # Ahead of the endings, so that it has a step to move on to.
            ends = (at for at, step in enumerate(steps) if step["kind"] == "end" and at)
            at = len(steps) if self.kind in ("end", "transfer") else next(ends, len(steps))
        about = "A step that moves on without taking a path goes to the next in the list."
        self.ask(
            "after",
            inputs.choice("Comes after", [("", "(the top)"), *others], about),
            steps[at - 1]["id"] if at else "",
        )

    def _timing(self) -> None:
        self.section("Silence and interruptions", folded=True)
        for name, label, about in [
            ("words_to_interrupt", "Words to interrupt", "0 means that it can't be interrupted."),
            ("repeat_after_silence", "Repeat after silence", "In seconds."),
            ("hang_up_after_silence", "Hang up after silence", "In seconds; 0 is never."),
        ]:
            if name in KEYS[self.kind]:
                self.key(name, inputs.number(label, about))

    def apply(self) -> Document:
        step, steps = self.edited(), self.document["steps"]
        if otherwise := self.cleaned_data.get("otherwise"):
            step["paths"] = [*(step.get("paths") or []), {"to": otherwise, "when": "always"}]
        old_id = None if self.index is None else steps.pop(self.index)["id"]
        ids = [other["id"] for other in steps]
        steps.insert(ids.index(after) + 1 if (after := self.cleaned_data["after"]) else 0, step)
        if old_id and old_id != step["id"]:
            _follow(self.document, old_id, step["id"])
        return self.document


def remove_step(document: Document, index: int) -> None:
    """Delete a step, and the paths that lead to it. Check speaks up about anything else that needs it."""
    gone = document["steps"].pop(index)["id"]
    for paths in _path_lists(document):
        paths[:] = [path for path in paths if path["to"] != gone]
    if document.get("start") == gone:
        del document["start"]


def _path_lists(document: Document) -> list[list[Document]]:
    return [document.get("global_paths") or [], *(step.get("paths") or [] for step in document["steps"])]


def _follow(document: Document, old: str, new: str) -> None:
    """Point everything that named a step at its new id."""
    on_request = document.get("on_request") or {}
    places = [(document, "start"), *((on_request, request) for request in on_request)]
    places += [(path, "to") for paths in _path_lists(document) for path in paths]
    for part, key in places:
        if part.get(key) == old:
            part[key] = new
    lists = [step.get("reads") for step in document["steps"]]
    lists += [tool.get("steps") for tool in document.get("tools") or []]
    for names in filter(None, lists):
        names[:] = [new if name == old else name for name in names]
