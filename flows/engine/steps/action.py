"""`action`: call a tool while the holding line plays, then move on by its result."""

from flows.engine import answers, endings, path_choice, replies, speech, tools, ways_out
from flows.engine.inputs import ToolAnswered
from flows.engine.run import Run
from flows.engine.secrets import scrub
from flows.engine.state import Wait, Way
from flows.engine.steps.behaviour import Behaviour
from flows.spec import masks
from flows.spec.names import names_in
from flows.spec.steps import ActionStep
from flows.spec.text import fill_value, missing_in

ERROR = "error"


def start(run: Run, step: ActionStep) -> None:
    tool, scope = run.flow.tools_by_name[step.tool], run.scope("tool")
    written = {k: v for k, v in step.arguments.items() if k not in step.optional or not missing_in(v, scope)}
    arguments = fill_value(written, scope)
    if missing := missing_in(written, scope) or tools.lacking(tool, scope, arguments):
        run.record(None, "stay", f"The tool {tool.name} wasn't called, because {missing[0]} has no value.")
        return endings.close(run, "unclear", "unclear")
    speech.say_line(run, step.line, "finish_action")
    unseen = not run.state.caller_lines and not any(said.speaker == "caller" for _, said in run.state.history)
    answers.were_sent(run, names_in(written))
    tools.call(run, tool, arguments, fill_value(written, run.scope()), unseen=unseen)


def tool_answered(run: Run, step: ActionStep, wait: Wait, answered: ToolAnswered) -> None:
    tools.note_status(run, answered)
    answer = answered.answer if step.keep is None else masks.kept(answered.answer, step.keep)
    if failure := tools.failure_of(answered) or tools.unfit(run, step.save_as, answer):
        answer = {"error": failure}
        run.state.result = ERROR
        if step.save_as:
            # An earlier visit's answer would pass for this one's.
            run.forget(step.save_as)
    else:
        result = answered.answer.get("result") if isinstance(answered.answer, dict) else None
        run.state.result = scrub(result, run.state.secrets) if isinstance(result, str) and result else "ok"
        if step.save_as:
            tools.store_answer(run, step.save_as, answer)
            run.state.unseen += (step.save_as,) if wait.unseen else ()
    if wait.unseen:
        run.next_id()  # Stored inputs name speeches and requests by id, so the count must run as ever.
    else:
        replies.remember_tool(run, wait.name, wait.arguments, answer)


def finish(run: Run) -> None:
    if run.state.result == ERROR:
        return route_error(run, "The tool failed")
    path_choice.route(run, ways_out.onward(run))


def route_error(run: Run, what: str) -> None:
    """Only a rule may follow an error, since any other path would claim success."""
    run.state.result = ERROR
    path_choice.route(run, Way(own="rules", then="trouble", reason=f"{what}, and no rule path handles that."))


BEHAVIOUR = Behaviour(start, tool_answered=tool_answered)
