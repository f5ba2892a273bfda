"""`confirm`: read answers back, and let the caller correct them."""

from flows.engine import path_choice, replies, speech, ways_out
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import Way
from flows.engine.steps.ask import give_up, unclear
from flows.engine.steps.behaviour import Behaviour
from flows.engine.withheld_values import ForModels
from flows.spec.fields import Field
from flows.spec.steps import ConfirmStep, Step


def read_back(run: Run, step: ConfirmStep) -> None:
    run.state.visit.heard = False
    if run.flow.wording(step.line, run.state.language).strip():
        speech.say_line(run, step.line, "listen")
    elif replies.answers_to_read(run):
        replies.write(run, "read_back")
    else:
        path_choice.route(run, ways_out.onward(run, "There is no answer to read back."))


def questions(run: Run, step: Step) -> dict[str, tuple[Field, str]]:
    seen, asks = ForModels(run), (run.flow.by_id[read] for read in step.reads_back)
    return {ask.id: (seen.field(ask.question), seen.question(ask)) for ask in asks if ask.question}


def answered(run: Run, step: ConfirmStep, answer: Answer) -> None:
    state = run.state
    changed = state.turn.others if state.turn else {}
    explains_a_no = changed and answer.value is False and not answer.about
    if explains_a_no or any(read in changed for read in step.reads):
        state.visit.heard = False
        reason = "The caller gave a new value, so the answers are read back again."
        return path_choice.route(run, Way(own="none", reason=reason))
    value = False if answer.value is None and answer.about in step.reads else answer.value
    if not isinstance(value, bool):
        return unclear(run, step, answer)
    run.update_turn(answer=answer)
    if value and not state.visit.heard:
        reason = "The caller said yes before the read-back was over, so it plays again."
        path_choice.route(run, Way(own="none", reason=reason))
    elif value:
        path_choice.route(run, ways_out.onward(run, "The caller confirmed it."))
    elif state.visit.correcting == step.id:
        give_up(run, step, "The caller said no to the read-back a second time.")
    else:
        about = answer.about if answer.about and answer.about in step.reads else step.reads[0]
        reason = f"The caller said that the read-back was wrong, so the step {about} asks again."
        path_choice.route(run, Way(own="none", to=about, correcting=step.id, reason=reason))


BEHAVIOUR: Behaviour[ConfirmStep] = Behaviour(read_back, answered)
