"""The part of a model's text that is for the caller: not its reasoning, nor a tool call that it wrote out."""

from collections.abc import Callable, Iterable

import regex

from flows.spec.limits import TURN_CHARACTERS, UNSTORABLE
from flows.spec.text import Piece
from integrations.llm import ModelFailed

NO_ANSWER = "NO_ANSWER"
MOST_CHARACTERS = 100_000  # with its reasoning

THOUGHT = regex.compile(r"think|thought|reason|reflect|analysis|scratch|monologue|internal|plan", regex.I)
CALL = regex.compile(r"tool|function|invoke", regex.I)
# These only wrap or mark up the reply. What any other tag holds is taken to be private.
WRAPPER = regex.compile(
    r"(final_?)?(answer|response|reply|output|message)|final|speak|say-as|prosody|emphasis|break|voice|lang"
    r"|sub|sup|phoneme|[abipsu]|em|strong|br|[uo]l|li|div|span|h\d|code",
    regex.I,
)
THOUGHT_ENDS = regex.compile(r"</(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[/THINK\]|◁/think▷", regex.I)
# How each kind of stretch begins, and where it ends. None is at its closing bracket.
STRETCHES: dict[str, tuple[str, str | None]] = {
    "label": (r"\A\s*(?i:thought|thinking|analysis)\r?\n", ""),
    "thought": (
        r"\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel\|?>(?:analysis|thought)",
        r"\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING|end)\|>|<channel\|>",
    ),
    "marked_call": (
        r"\[TOOL_(?:CALLS|REQUEST)\]|<[|｜](?:python_tag|tool|START_ACTION)|<start_function_call>"
        r"|<\|channel\|>commentary|\bto=functions\.",
        "(?!)",
    ),
    "token": (r"<\|start\|>assistant|<\|channel\|>final|<[|｜](?!start\||channel)[\w▁]{1,40}[|｜]>", ""),
    "closer": (r"</[A-Za-z][\w:-]{0,40}>|\[/THINK\]|◁/think▷", ""),
    "tag": (r"<(?P<name>[A-Za-z][\w:-]{0,40})(?:=[\w.\"-]{1,80}|(?:\s+[\w-]+=\"[^\"<>]{0,80}\")*)\s?/?>", ""),
    "fence": (r"```(?:json|tool\w*|python|xml)?\s*(?=[{\[<]|print\(|NAMES\()", "```"),
    "data": (r"(?:\[\s*)?\{\s*[\"']", None),
    "call": (r"\[?\b(?:print\()?(?:functions\.|default_api\.)?NAMES(?:\(|:? ?\{)", None),
    "gave_up": (NO_ANSWER, "(?!)"),
}
CALLS = ("marked_call", "fence", "data", "call")
BRACKETS = regex.compile(r"\"(?:[^\"\\]|\\.)*+\"?|(?<!\w)'(?:[^'\\]|\\.)*+'?|[\[\]{}()]", regex.S)


class SpokenPart:
    """Passes on what is meant for the caller, holding back what may yet turn out not to be."""

    def __init__(
        self, say: Callable[[Piece], None], tools: Iterable[str] = (), *, starts_thinking: bool = False
    ) -> None:
        self.spoken = 0
        self.gave_up = False
        self.calls: list[str] = []  # as the model wrote them
        self.closed_a_thought = False  # that it never opened
        self._say = say
        self._in_thought = starts_thinking
        self._text, self._at = "", 0
        self._last, self._skipped = " ", False
        names = f"(?:{'|'.join(map(regex.escape, sorted(set(tools)))) or '(?!)'})"
        kinds = (f"(?P<{kind}>{begins.replace('NAMES', names)})" for kind, (begins, _) in STRETCHES.items())
        self._begins = regex.compile("|".join(kinds))

    def add(self, text: str) -> None:
        self._text += UNSTORABLE.sub("", text)
        if len(self._text) > MOST_CHARACTERS:
            raise ModelFailed(f"The model's reply ran past {TURN_CHARACTERS:,} characters.")
        self._pass_on(is_whole=False)

    def finish(self, *, cut_off: bool = False) -> None:
        if not (cut_off and self._in_thought):
            self._pass_on(is_whole=True)

    def _pass_on(self, is_whole: bool) -> None:
        text = self._text
        if self._in_thought:
            if not ((ended := THOUGHT_ENDS.search(text)) or is_whole):
                return
            self._in_thought, self._at = False, ended.end() if ended else 0
            self.closed_a_thought = bool(ended)
        while self._at < len(text) and not self.gave_up:
            found = self._begins.search(text, self._at, partial=not is_whole)
            if found and not found.partial and THOUGHT_ENDS.fullmatch(found[0]):
                self.closed_a_thought, self._at = True, found.start()
            self._speak(text[self._at : found.start() if found else None])
            self._at = found.start() if found else len(text)
            if not found or found.partial or (end := self._end_of(found, is_whole)) is None:
                return
            self._at = end

    def _end_of(self, found: regex.Match[str], is_whole: bool) -> int | None:
        """Where the stretch that isn't said ends, or None while more of it may come."""
        text, name = self._text, found["name"] or ""
        kind = next(kind for kind in STRETCHES if found[kind])
        ends, is_call = STRETCHES[kind][1], kind in CALLS or bool(CALL.search(name))
        self.gave_up = kind == "gave_up"
        if name and not (WRAPPER.fullmatch(name) or found[0].endswith("/>")):
            ends = rf"(?i)</{regex.escape(name)}\s*>"
        if ends == "":
            return found.end()
        if ends is None:
            end = _closing_bracket(text, found.start())
        else:
            end = closed.end() if (closed := regex.compile(ends).search(text, found.end())) else None
        if end is None and not is_whole:
            return None
        if end is None and name and not (is_call or THOUGHT.search(name)):
            self._speak(found[0])  # It was no tag, as in "type <yes>".
            return found.end()
        if is_call:
            self.calls.append(text[found.start() : end])
        self._skipped = True
        return end or len(text)

    def _speak(self, text: str) -> None:
        if self._last.isspace() and (self._skipped or not self.spoken):
            text = text.lstrip()
        elif self._skipped and text[:1].isalnum():
            text = f" {text}"
        if self.spoken + len(text) > TURN_CHARACTERS:
            raise ModelFailed(f"The model's reply ran past {TURN_CHARACTERS:,} characters.")
        # A full stop after a tool call is no reply.
        if text and not (self._skipped and not self.spoken and not text.strip(".;, \n")):
            self.spoken += len(text)
            self._last, self._skipped = text[-1], False
            self._say(Piece(text))


def _closing_bracket(text: str, start: int) -> int | None:
    depth = 0
    for mark in BRACKETS.finditer(text, start):
        depth += (mark[0] in "[{(") - (mark[0] in ")}]")
        if depth == 0:
            return mark.end()
    return None
