"""`send`: a text message or an e-mail. It goes the way of a tool, and so leaves at most once."""

import json
from itertools import takewhile

from flows.engine import answers, replies, speech, tools
from flows.engine.inputs import ToolAnswered
from flows.engine.promises import in_writing
from flows.engine.run import Run
from flows.engine.state import Wait
from flows.engine.steps.action import ERROR
from flows.engine.steps.behaviour import Behaviour
from flows.spec.names import names_in
from flows.spec.steps import SendStep
from flows.spec.text import missing_in
from flows.spec.tools import Tool
from flows.spec.values import Scope

MESSAGES = Tool(name="send", url="").model_copy(update={"method": "SEND"})


def start(run: Run, step: SendStep) -> None:
    run.state.status = run.state.error = None  # An earlier tool's would pass for this message's.
    written = {key: run.flow.wording(words, run.state.language) for key, words in step.message.items()}
    scope, masked = run.scope("line"), run.scope()
    message = {key: in_writing(run, words, scope) for key, words in written.items()}
    shown = {key: in_writing(run, words, masked) for key, words in written.items()}
    if fault := _fault(written, message, scope):
        run.note("fault", f"The message wasn't sent, because {fault}.")
        run.state.result, run.state.then = ERROR, "finish_action"
    elif result := _result_just_now(run, shown):
        run.note("fault", "The flow came back to a message before the caller spoke, so it wasn't sent again.")
        run.state.result, run.state.then = result, "finish_action"
    else:
        speech.say_line(run, step.line, "finish_action")
        answers.were_sent(run, names_in(written))
        tools.call(run, MESSAGES, message, shown)


def sent(run: Run, step: SendStep, wait: Wait, answered: ToolAnswered) -> None:
    run.state.result = ERROR if answered.failure else "ok"
    replies.remember_tool(run, wait.name, wait.arguments, {"result": run.state.result})


def _fault(written: dict[str, str], message: dict[str, str], scope: Scope) -> str:
    # A scenario and the playground have no numbers. A real call that lacks one fails as it is sent.
    needed = [name for name in missing_in(written["to"], scope) if not name.startswith("call.")]
    if missing := needed or missing_in(list((written | {"to": ""}).values()), scope):
        return f"{missing[0]} has no value"
    if message["to"].count(",") > written["to"].count(","):
        return 'a value in "to" holds more than one address'
    return ""


def _result_just_now(run: Run, shown: dict[str, str]) -> str | None:
    """A message that timed out may have left all the same, so a path back to it sends nothing."""
    since = takewhile(lambda said: said.speaker != "caller", (s for _, s in reversed(run.state.history)))
    same = next((said for said in since if (said.tool, said.arguments) == (MESSAGES.name, shown)), None)
    if not same:
        return None
    return "ok" if same.text == json.dumps({"result": "ok"}) else ERROR


BEHAVIOUR: Behaviour[SendStep] = Behaviour(start, tool_answered=sent)
