"""The nodes of a Retell conversation flow, or of a component inside one."""

from flows.convert import messages
from flows.convert.draft import HANGS_UP, LISTENS, Draft, Json, always, on_failure, tidy
from flows.convert.fields import listed_fields
from flows.convert.parts import part_step
from flows.convert.retell.components import stands_alone
from flows.convert.retell.edges import condition_paths, read_model, said_by
from flows.convert.retell.tools import BEYOND_US, RetellTools, closing_step, destination
from flows.convert.source import Source
from flows.convert.source_text import ENDS_CALL
from flows.convert.tools import call_tool

CAME_FROM = "_global_from"
COMPONENT_LEVELS = 10


class RetellFlow:
    def __init__(
        self, draft: Draft, source: Source, tools: RetellTools, parent: "RetellFlow | None" = None
    ) -> None:
        self.draft = draft
        self.source = source
        self.tools = tools
        self.within: list[Source] = [*parent.within, source] if parent else [source]
        # In a component: the step that its exits lead to.
        self.exit: str | None = None
        self.nodes = source.children("nodes", "Node")
        self.ids, self.by_name = draft.name_nodes(self.nodes, "id")
        self.returns: list[Json] = parent.returns if parent else []
        for tool in source.children("tools", "Tool"):
            tools.declare(tool)

    def read_all(self) -> str:
        """Read the whole flow, and give its first step."""
        start = self._read()
        self.tools.offer_mentioned()
        if self.returns:
            self._go_back(start)
        return start

    def _read(self) -> str:
        start = self.draft.start_at(self.source, self.source.text("start_node_id"), self.ids, self.by_name)
        for step_id, node in zip(self.ids, self.nodes, strict=True):
            step = self._step(step_id, node)
            self.draft.steps[step_id].update(tidy(title=node.text("name")))
            self.draft.position(self.draft.steps[step_id], node.child("display_position"))
            self._edges(step, node)
            self._global(step_id, step, node.child("global_node_setting"))
        return start

    def _step(self, step_id: str, node: Source) -> Json:
        """Add the node's step, and give the step that its edges leave from."""
        draft, kind = self.draft, node.text("type")
        match kind:
            case "conversation" | "subagent" | "":
                return self._conversation(step_id, node)
            case "end" if (self.exit or draft.is_part) and not ENDS_CALL.search(
                node.text("name").replace(" ", "_")
            ):
                if draft.is_part:
                    return draft.add(step_id, "end")
                step = draft.add(step_id, "branch")
                draft.link(step, self.exit, always(), node)
                return step
            case "end":
                outcome = HANGS_UP if draft.is_part else ""
                return closing_step(draft, step_id, "end_call", *self._while_working(node), outcome=outcome)
            case "sms":
                text, fixed = self._instruction(node)
                return messages.send_step(draft, step_id, node, text, fixed=fixed)
            case "transfer_call":
                text, fixed = self._while_working(node)
                return closing_step(draft, step_id, "transfer", text, fixed, **destination(draft, node))
            case "branch" | "logic_split":
                return draft.add(step_id, "branch")
            case "extract_dynamic_variables":
                fields = listed_fields(draft, node.children("variables"), "name")
                draft.wanted[step_id] = [(field, False) for field in fields]
                return draft.add(step_id, "branch")
            case "function":
                return self._function(step_id, node)
            case "component":
                return self._component(step_id, node)
        return draft.stand_in(step_id, node, BEYOND_US.get(kind, f'run a node of type "{kind}"'))

    def _instruction(self, node: Source) -> tuple[str, bool]:
        """Its text, and whether that is said word for word."""
        if isinstance(node.data.get("instruction"), str):
            return self.draft.words(node, "instruction"), False
        instruction = node.child("instruction")
        return self.draft.words(instruction, "text"), instruction.text("type") == "static_text"

    def _while_working(self, node: Source) -> tuple[str, bool]:
        text, fixed = self._instruction(node)
        if node.flag("speak_during_execution") is False and text:
            node.note(f'It was set not to speak, so "{text}" was left out.')
            return "", True
        return text, fixed

    def _conversation(self, step_id: str, node: Source) -> Json:
        draft = self.draft
        text, fixed = self._instruction(node)
        moves_on = node.child("skip_response_edge").has("destination_node_id")
        if fixed and not (node.has("tools") or node.has("tool_ids")):
            return draft.add(step_id, "say" if moves_on else "line", line=text)
        examples = node.children("finetune_conversation_examples")
        samples = [turn for example in examples for turn in said_by("agent", example)]
        if examples:
            node.note("Of its example conversations, only the agent's first line was kept, as the sample.")
        step = draft.add(
            step_id,
            "reply",
            instructions=f'Say exactly: "{text}"' if fixed else text,
            samples=text if fixed else draft.translate(next(iter(samples), ""), node),
            model=read_model(draft, node),
            knowledge=draft.knowledge(node.texts("knowledge_base_ids")),
            repeat_after_silence=node.number("reminder_trigger_ms", per=1000),
        )
        if moves_on:
            draft.moves_on.append(step_id)
        for tool_id in node.texts("tool_ids"):
            if tool := self.tools.find(tool_id, node):
                self.tools.offer(tool, step)
        for tool in node.children("tools", "Tool"):
            self.tools.offer(tool, step)
        return step

    def _function(self, step_id: str, node: Source) -> Json:
        node.skip("tool_type")
        tool = self.tools.for_node(node)
        text, fixed = self._while_working(node)
        if text and not fixed:
            node.note(f'A holding line must be fixed words, so write one for "{text}".')
        step = call_tool(self.draft, step_id, tool, text if fixed else "")
        onward = self.by_name.get(node.child("else_edge").text("destination_node_id"))
        if node.flag("wait_for_result") is False and onward:
            self.draft.link(step, onward, on_failure("It failed: go on anyway"), node)
            node.note(
                "It didn't wait for its tool. It now waits, and as before goes on even if the tool fails."
            )
        return step

    def _component(self, step_id: str, node: Source) -> Json:
        node.skip("component_type")
        wanted = node.text("component_id")
        for source in self.within[0].children("components", "Component"):
            names = [
                source.text(key) for key in ("conversation_flow_component_id", "component_id", "id", "name")
            ]
            usable = source not in self.within and len(self.within) < COMPONENT_LEVELS
            if wanted in filter(None, names) and usable and source.children("nodes", "Node"):
                source.skip("begin_tag_display_position")
                if stands_alone(source.data, node.data, self.within[0].data) and len(self.within) == 1:
                    return self._part(step_id, node, source)
                node.note(
                    "Its component shares more with this flow than a part can, so its steps were drawn in."
                )
                step = self.draft.add(step_id, "branch")
                leaving = self.draft.extra(f"{step_id}_done", "branch")
                inner = RetellFlow(self.draft, source, self.tools, self)
                inner.exit = leaving["id"]
                self.draft.link(step, inner._read(), always(), node)
                for inner_id in inner.ids:
                    # A component's positions belong to a canvas of its own.
                    self.draft.steps[inner_id].pop("position", None)
                return leaving
        return self.draft.stand_in(
            step_id,
            node,
            f'find the component "{wanted}"',
            "Import it as an agent, and make this a part step.",
        )

    def _part(self, step_id: str, node: Source, component: Source) -> Json:
        draft = self.draft
        inner = Draft(draft.notes, draft.dialect, (component.text("name") or step_id)[:200], is_part=True)
        inner.defaults = dict(draft.defaults)
        inner.flow["start"] = RetellFlow(inner, component, RetellTools(inner)).read_all()
        step = part_step(draft, step_id, inner)
        if any(each.get("outcome") == HANGS_UP for each in inner.steps.values()):
            ended = {"when": "rule", "rules": [{"field": "_result", "op": "eq", "value": HANGS_UP}]}
            draft.link(step, draft.extra(f"{step_id}_ended", "end")["id"], ended, node)
        return step

    def _edges(self, step: Json, node: Source) -> None:
        draft = self.draft
        examples: dict[str, list[str]] = {}
        for example in node.children("finetune_transition_examples"):
            target = example.text("destination_node_id")
            examples.setdefault(target, []).extend(said_by("user", example)[-1:])
        if examples.get(""):
            node.note("Its examples of when to stay weren't carried over.")
        for edge in node.children("edges"):
            edge.skip("id")
            target = edge.text("destination_node_id")
            paths = condition_paths(draft, edge.child("transition_condition"), examples.get(target, []))
            if not paths and (words := draft.words(edge, "condition")):
                paths = [{"when": "ai", "condition": words}]
            edge.skip("condition")  # The dashboard's copy of the prompt.
            if not paths:
                node.note(f'The edge to "{target}" has no condition, so it was left out.')
            for path in paths:
                if path.get("condition", "").lower() in ("else", "always"):
                    path = always(path["condition"])
                draft.link(step, self.by_name.get(target), path, node, target)

        transfers = node.text("type") == "transfer_call"
        for key in ("success_edge", "failed_edge", "edge", "skip_response_edge", "always_edge", "else_edge"):
            if edge := node.child(key):
                label = edge.child("transition_condition").text("prompt")
                edge.skip("id", "condition")
                edge.child("transition_condition").skip("type")
                path = on_failure(label) if transfers or key == "failed_edge" else always(label)
                target = edge.text("destination_node_id")
                draft.link(step, self.by_name.get(target), tidy(**path), node, target)

    def _global(self, step_id: str, leaving: Json, setting: Source) -> None:
        if not setting:
            return
        draft = self.draft
        given = setting.children("positive_finetune_examples")
        examples = [turn for example in given for turn in said_by("user", example)[-1:]]
        if isinstance(setting.data.get("condition"), dict):
            paths = condition_paths(draft, setting.child("condition"), examples)
        else:
            words = draft.words(setting, "condition")
            paths = [tidy(when="ai", condition=words, examples=examples)] if words else []
        if not paths:
            setting.note("A global node with no condition is never reached.")
        for path in paths:
            draft.link(None, step_id, path, setting)
        for edge in setting.children("go_back_conditions"):
            edge.skip("id")
            for path in condition_paths(draft, edge.child("transition_condition"), []):
                if not self.returns:
                    self.returns.append(
                        draft.extra("go_back", "branch", title="Back to where the caller was")
                    )
                draft.link(leaving, self.returns[0]["id"], path, edge)

    def _go_back(self, start: str) -> None:
        draft, branch = self.draft, self.returns[0]
        visited = {path["to"] for path in draft.global_paths}
        places = [
            step["id"]
            for step in draft.steps.values()
            if step["kind"] in LISTENS and step["id"] not in (*visited, start) and "uses" not in step
        ]
        # A step holds only so many paths, so a long flow needs a chain of branches.
        for index, place in enumerate(places, 1):
            rules = [{"field": CAME_FROM, "op": "eq", "value": place}]
            branch["paths"].append({"to": place, "when": "rule", "rules": rules})
            if index % 150 == 0:
                following = draft.extra("go_back", "branch")
                branch["paths"].append({"to": following["id"], **always()})
                branch = following
        branch["paths"].append({"to": start, **always()})
