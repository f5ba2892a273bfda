"""The forms of a path, a tool, and the flow's own keys."""

from typing import Any, get_args

from flows.admin import inputs
from flows.admin.parts import Document, PartForm, field_rows, put, value_rows
from flows.spec.flow import Request, Settings, VariableType
from flows.spec.paths import AiPath, AlwaysPath, EventPath, RulePath
from flows.spec.phrases import Phrase
from flows.spec.rules import WORDING

WHENS = {
    "ai": ("AI", "auto_awesome", "Taken when the model finds that your condition holds."),
    "rule": ("Rule", "rule", "Taken when values meet your rules. No model is asked."),
    "always": ("Always", "arrow_forward", "Taken when no other path is."),
    "event": ("Event", "notifications", "Taken when your system sends the call an event."),
}
PATH_KINDS: dict[str, Any] = {"ai": AiPath, "rule": RulePath, "always": AlwaysPath, "event": EventPath}
SOP_SECTIONS = {
    "identity": ("Who we are", "The business, and whom the agent says it calls for."),
    "facts": ("Facts", "What the agent may tell callers: hours, prices, policies."),
    "style": ("How we speak", "Tone, length and forms of address."),
    "questions": ("Callers' questions", "How to answer those that are off the path."),
    "handover": ("Handing over", "When a person should take the call."),
    "never": ("Never", "What the agent must not say or promise."),
}


class ItemForm(PartForm):
    """Edits `items[index]`, a list inside the document; with no index, adds to it."""

    items: list[Document]
    index: int | None

    def apply(self) -> Document:
        if self.index is None:
            self.items.append(self.edited())
        else:
            self.items[self.index] = self.edited()
        return self.document


class PathForm(ItemForm):
    def __init__(
        self,
        data: Any,
        document: Document,
        paths: list[Document],
        index: int | None,
        when: str,
        revision: int,
    ) -> None:
        old = {"to": ""} if index is None else paths[index]
        part = {key: value for key, value in old.items() if key in PATH_KINDS[when].model_fields} | {
            "when": when
        }
        if index is None and (orders := [p.get("order") or 0 for p in paths if p["when"] == when]):
            part["order"] = max(orders) + 1
        super().__init__(data, document, part, revision)
        self.items, self.index = paths, index

        self.section()
        self.key("to", inputs.choice("Go to", [("", "Choose…"), *self.step_options], required=True))
        if when == "ai":
            about = "What the caller has said or done, such as: The caller has agreed a day."
            self.key("condition", inputs.text("Condition", about, rows=2))
            self.key(
                "examples",
                inputs.Lines("Examples", "Things callers say that take this path, one on each line."),
            )
            self.key("collect", field_rows("Fields to collect", "The path is taken only when all are given."))
            self.key(
                "min_confidence", inputs.number("Lowest confidence", "From 0 to 1. Empty follows the agent.")
            )
        elif when == "rule":
            ops = [
                (op, wording.replace("not to", "must not").replace("to ", "must ", 1))
                for op, wording in WORDING.items()
            ]
            columns = [inputs.Column("field", "Value's name"), inputs.Column("op", "Test", ops)]
            about = 'Such as recipient_data.plan, _message, or an answer\'s name. Write a list as ["a", "b"].'
            self.key(
                "rules",
                inputs.Rows("Rules", [*columns, inputs.Column("value", "Against", typed=True)], about),
            )
            self.key(
                "match",
                inputs.choice("Take it when", [("all", "All rules hold"), ("any", "Any rule holds")]),
                "all",
            )
            if paths is document.get("global_paths"):
                self.key("urgent", inputs.flag("Urgent", "It comes before the caller's requests too."))
        elif when == "event":
            self.key("event", inputs.text("Event", "Its name, as your system sends it.", required=True))
        self.key("label", inputs.text("Label"))
        self.key("order", inputs.number("Order", "Among paths of one kind, the lowest comes first.", hint=0))
        if when == "ai":
            self.section("What the model is offered", folded=True)
            self.key("tool_name", inputs.text("Tool name", "Made for you when empty."))
            self.key(
                "tool_description", inputs.text("Tool description", "Read in place of the condition.", rows=2)
            )


class ToolForm(ItemForm):
    def __init__(
        self, data: Any, document: Document, tools: list[Document], index: int | None, revision: int
    ) -> None:
        super().__init__(data, document, {} if index is None else tools[index], revision)
        self.items, self.index = tools, index
        self.section()
        self.key("name", inputs.text("Name", required=True))
        self.key(
            "description", inputs.text("Description", "What it does, for a model that may call it.", rows=2)
        )
        self.key(
            "method", inputs.choice("Method", inputs.named(["POST", "GET", "PUT", "PATCH", "DELETE"])), "POST"
        )
        self.initial["method"] = self.initial["method"].upper()
        self.key("url", inputs.text("URL", "Its path and query may hold {variables}.", required=True))
        self.key(
            "credential", inputs.text("Credential", "The name of a stored secret. A flow never holds one.")
        )
        self.key("parameters", inputs.Json("Parameters", "A JSON Schema of its arguments.", rows=6))
        self.key(
            "fixed", value_rows("Fixed arguments", "Filled from the call's values. No model can set them.")
        )
        self.key("headers", value_rows("Headers", "", typed=False))
        self.key(
            "read_only", inputs.flag("Read-only", "It changes nothing, so it may answer callers' questions.")
        )
        self.key("timeout", inputs.number("Time-out", "In seconds.", hint=15))
        self.section("Limit it to some steps", folded=True)
        self.key("steps", inputs.several("Steps", self.step_options))

    def apply(self) -> Document:
        for step in self.document["steps"]:
            for key in ("tool", "uses"):
                if self.index is not None and step.get(key) == self.part["name"]:
                    step[key] = self.cleaned_data["name"]
        return super().apply()


class FlowForm(PartForm):
    def __init__(self, data: Any, document: Document, revision: int) -> None:
        super().__init__(data, document, document, revision)
        self.section()
        self.key("name", inputs.text("Name", required=True))
        self.key(
            "languages", inputs.Commas("Languages", "Codes with commas, such as: en, hi", rows=0), ["en"]
        )
        self.spoken("welcome", "Welcome", "Plays when the call connects.")
        openings = [("wait", "Wait for the caller's first words"), ("speak", "Enter the first step at once")]
        self.key("opening", inputs.choice("After the welcome", openings), "wait")
        self.key("start", inputs.choice("First step", [("", "The first in the list"), *self.step_options]))
        self.key("briefing", inputs.text("Briefing", "Goes before every AI reply's instructions.", rows=4))
        self.key("knowledge", inputs.Commas("Knowledge bases", "Their names, with commas.", rows=0))
        self._variables()
        self._requests()
        self._settings()
        self.section("Decisions", folded=True)
        self.key(
            "guidance", inputs.text("Guidance", "Replaces the built-in advice on choosing a path.", rows=3)
        )
        self.key("settings.min_confidence", inputs.number("Lowest confidence", "From 0 to 1.", hint=0))
        self.model("models.decision", "Decision model")
        self.model("models.reply", "Reply model")
        self.model("models.listen", "Listening model")
        self.section("Voices", folded=True)
        self.key("models.voices", value_rows("Voices", "A language's code, and its voice."))
        self.section("This agent's changes to the SOP", folded=True)
        for name, (label, _) in SOP_SECTIONS.items():
            self.key(f"sop.{name}.add", inputs.text(f"{label}: add", rows=2))
            self.key(f"sop.{name}.replace", inputs.text(f"{label}: or replace with", rows=2))
        self.section("Built-in phrases", folded=True)
        for name in get_args(Phrase):
            self.spoken(f"phrases.{name}", _label(name))

    def _variables(self) -> None:
        columns = [
            inputs.Column("name", "Full name"),
            inputs.Column("type", "Type", [("", "any"), *inputs.named(get_args(VariableType))]),
            inputs.Column("default", "Default", typed=True),
            inputs.Column("required", "Required", [("false", "no"), ("true", "yes")], typed=True),
        ]
        self.section("Variables", folded=True)
        self.key("variables", inputs.Keyed("Variables", columns, "Such as recipient_data.first_name."))

    def _requests(self) -> None:
        self.section("What callers can always ask for", folded=True)
        about = "With none ticked: all in a flow with Ask steps, else opting out and changing language."
        self.key("requests", inputs.several("Requests", [(r, _label(r)) for r in get_args(Request)], about))
        steps = [("", "The built-in handling"), *self.step_options]
        self.key("on_request.person", inputs.choice("When they ask for a person", steps))
        self.key("on_request.not_now", inputs.choice("When they can't talk now", steps))
        self.key("settings.handover_number", inputs.text("Handover number"))

    def _settings(self) -> None:
        self.section("On the phone", folded=True)
        for name, about in [
            ("words_to_interrupt", "0 means that the agent can't be interrupted."),
            ("welcome_pause", "In seconds."),
            ("still_there_after", "Seconds of quiet on an Ask, Confirm or Keypad step."),
            ("hang_up_after_silence", "In seconds; 0 is never."),
            ("max_seconds", "The longest that a call may last."),
        ]:
            self.key(
                f"settings.{name}",
                inputs.number(_label(name), about, hint=Settings.model_fields[name].default),
            )
        for name in ("talk_over_closing", "ignore_caller_during_welcome", "hang_up_when_done", "record"):
            self.key(f"settings.{name}", inputs.flag(_label(name)))
        now = (self.part.get("settings") or {}).get("voicemail") or ""
        options = [("", "Carry on as with a person"), ("hang_up", "Hang up"), ("line", "Leave a message")]
        self.ask(
            "voicemail",
            inputs.choice("On voicemail", options),
            "line" if isinstance(now, dict) else now.replace("off", ""),
        )
        self.spoken("settings.voicemail.line", "Voicemail message")
        self.key(
            "settings.timezone", inputs.text("Time zone", "Such as Asia/Kolkata. Empty follows the install.")
        )

    def clean(self) -> Any:
        messages = [
            said for name, said in self.cleaned_data.items() if name.startswith("settings.voicemail.")
        ]
        if self.cleaned_data.get("voicemail") == "line" and not any(messages):
            self.add_error("voicemail", "Write the message below.")

    def apply(self) -> Document:
        document, voicemail = self.edited(), self.cleaned_data["voicemail"]
        if voicemail != "line" and any("voicemail" in name for name in self.changed_data):
            put(document, "settings.voicemail", voicemail)
        return document


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()
