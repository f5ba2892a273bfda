"""A draft of its own, as a part that is written in place."""

from flows.convert.draft import Draft, Json, tidy
from flows.convert.repairs import finish
from flows.convert.values import all_paths, own_names
from flows.spec.fields import is_reserved
from flows.spec.names import SENT, names_in
from flows.spec.values import CLOCK_NAMES


def part_step(draft: Draft, step_id: str, inner: Draft) -> Json:
    """It is sent every name that it reads and doesn't set, and what it sets is read under the step's id."""
    inner.flow["languages"] = list(draft.flow["languages"])
    flow = finish(inner, one_namespace=True)
    del flow["opening"]
    own = own_names(inner)
    tested = [rule["field"] for path in all_paths(inner) for rule in path.get("rules", [])]
    read = (name.removeprefix(SENT).partition(".")[0] for name in (*names_in(flow), *tested))
    inputs = {
        name: f"{{{name}}}" for name in read if not (name in own or name in CLOCK_NAMES or is_reserved(name))
    }
    for name, place in ({name: name for name in own - set(inner.tools)} | inner.aliases).items():
        draft.aliases.setdefault(name, f"{step_id}.{place}")
    # Its inputs bring the outer flow's defaults.
    variables = {
        k: v for k, v in flow.pop("variables", {}).items() if k.removeprefix(SENT) not in draft.defaults
    }
    draft.parts[step_id] = flow | tidy(variables=variables)
    return draft.add(step_id, "part", part=step_id, inputs=inputs, save_as=step_id)
