from calls.models import Call
from flows.engine import inputs

ERASED = "It was erased, so its inputs are no longer stored."


def inputs_of(call: Call) -> list[inputs.Input]:
    return [inputs.from_json(row.body) for row in call.inputs.all()]
