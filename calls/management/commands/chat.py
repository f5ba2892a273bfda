import asyncio
import json
import sys
import uuid
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from calls.live.line import ChatLine
from calls.live.loop import CallLoop, TakenInput
from calls.understanding.mind import Mind
from flows import engine
from flows.base.files import FileError, parse_data
from flows.base.flow_files import load_file
from flows.engine import State, effects, inputs
from flows.examples import shop
from flows.spec import Flow, FlowError
from flows.spec.limits import TURN_CHARACTERS, UNSTORABLE
from flows.spec.values import UnreadableValue, missing_variables, read_data
from integrations.tools.request import call_tool

HELP = "Type what the caller says. /event NAME [JSON] sends an event, and /end or Ctrl-D hangs up."


class Command(BaseCommand):
    help = "Talk to a flow in the terminal, and see each decision. Tools are called; messages aren't sent."
    requires_system_checks = []
    _spoken: dict[int, str] = {}  # The caller reads a private value that a transcript would mask.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("flow", metavar="FLOW")
        parser.add_argument("--data", default="{}", help="What the call is sent, as a JSON object.")
        parser.add_argument("--workspace", default="{}", help="The workspace's values, as a JSON object.")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            flow = load_file(options["flow"])
        except (FileError, FlowError) as error:
            raise CommandError(f"{options['flow']}: {error}") from None
        try:
            data = read_data(flow, parse_data(options["data"], "--data"))
            workspace = {name: str(v) for name, v in parse_data(options["workspace"], "--workspace").items()}
        except (FileError, UnreadableValue) as error:
            raise CommandError(error) from None
        if missing := missing_variables(flow, data):
            raise CommandError(f"The flow requires {', '.join(missing)}. Give it with --data.")
        self.stderr.write(HELP, style_func=str)
        with shop.on_loopback(), asyncio.Runner() as runner:
            loop = self.make_loop(flow, data, workspace)
            loop.post(inputs.Connected())
            runner.run(loop.run(until_idle=True))
            while not loop.state.outcome:
                loop.post(self.next_input())
                runner.run(loop.run(until_idle=True))

    def make_loop(self, flow: Flow, data: dict[str, Any], workspace: dict[str, str]) -> CallLoop:
        call = {"id": str(uuid.uuid4()), "direction": "inbound", "attempt": 1}
        state = engine.begin(
            flow, channel="chat", data=data, call=call, workspace=workspace, zone=settings.TIME_ZONE
        )

        async def run_tool(effect: effects.CallTool) -> inputs.ToolAnswered:
            if effect.is_message:
                return inputs.ToolAnswered(id=effect.id, answer={"result": "ok", "chat": "Not sent."})
            return await call_tool(effect, workspace_id=None, idempotency_key=f"{call['id']}-{effect.id}")

        return CallLoop(flow, state, mind=Mind.standalone(), line=ChatLine(), store=self, call_tool=run_tool)

    def next_input(self) -> inputs.Input:
        while True:
            try:
                text = UNSTORABLE.sub("", input("you> " if sys.stdin.isatty() else "")).strip()
                command, name, data = [*text.split(maxsplit=2), "", "", ""][:3]
                if command == "/end":
                    return inputs.HungUp()
                if command == "/event" and name:
                    return inputs.Event(name=name, data=parse_data(data or "{}", "The event's data"))
                if len(text) > TURN_CHARACTERS:
                    raise FileError(f"A message can hold {TURN_CHARACTERS:,} characters.")
                if text:
                    return inputs.Heard(text=text)
            except (EOFError, KeyboardInterrupt):
                return inputs.HungUp()
            except (FileError, UnicodeDecodeError) as error:
                self.stderr.write(str(error))

    async def save(self, state: State, entries: list[TakenInput]) -> None:
        """The terminal is this call's only store."""
        for entry in entries:
            if isinstance(answered := entry.happened, inputs.ToolAnswered):
                self.aside(f"it answered {answered.failure or _json(answered.answer)[:500]}")
            for effect in entry.effects:
                self.show(effect)

    def show(self, effect: effects.Effect) -> None:
        match effect:
            case effects.Speak():
                self._spoken = {effect.id: "".join(piece.text for piece in effect.pieces).strip()}
            case effects.Said() if effect.speaker == "agent":
                self.stdout.write(f"agent> {self._spoken.get(effect.id, effect.text)}")
            case effects.Said() if not sys.stdin.isatty():
                self.stdout.write(f"you> {effect.text}")
            case effects.Decided():
                where = f"{effect.step} → {effect.to}" if effect.to else f"{effect.step} stays"
                self.aside(f"{where}, by {effect.by}, confidence {effect.confidence:.2f}: {effect.reason}")
                if effect.collected:
                    self.aside(f"collected {_json(effect.collected)}")
            case effects.CallTool():
                self.aside(f"called {effect.name} with {_json(effect.shown)}")
            case effects.Noted(kind="set"):
                self.aside(f"set {_json(effect.data)}")
            case effects.Noted():
                self.aside(f"{effect.kind}: {effect.text}")
            case effects.Receipt(result="refused"):
                self.aside(effect.reason)
            case effects.Ended():
                self.stdout.write(f"The call ended: {effect.outcome}.")

    def aside(self, text: str) -> None:
        self.stdout.write(self.style.HTTP_NOT_MODIFIED(f"    [{text}]"))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
