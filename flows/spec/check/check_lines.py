"""The question that is asked before a doubtful move, in a flow with several languages."""

from collections.abc import Iterator

from flows.spec.check.finding import Finding, places
from flows.spec.check.routes.outcomes import spread_back
from flows.spec.flow import Flow
from flows.spec.graph import exits, is_irreversible
from flows.spec.paths import AiPath


def check_line_warnings(flow: Flow) -> Iterator[Finding]:
    if len(flow.languages) == 1 or not flow.settings.check_below:
        return
    steps = flow.by_id.values()
    leads = {step.id: set() if step.listens else set(exits(flow, step)) for step in steps}
    final = spread_back(leads, {step.id: 1 for step in steps if is_irreversible(flow, step)})
    for place in (place for group in places(flow) for place in group):
        path, line = place.path, getattr(place.path, "check", "")
        if getattr(path, "urgent", False):
            continue
        if isinstance(line, dict) and line:
            if missing := [language for language in flow.languages if not line.get(language)]:
                yield place.says(f'has no "check" in {", ".join(missing)}, so another language would play.')
        elif line:
            yield place.says(
                'has its "check" in one language, which every caller would hear. Write it in each.'
            )
        elif (
            isinstance(path, AiPath)
            and final[path.to]
            and path.min_confidence is None
            and not flow.settings.min_confidence
        ):
            yield place.says(
                "can't be undone, so the agent asks first when in doubt, and can word that in only one "
                'language. Give the path a "check" line in each.'
            )
