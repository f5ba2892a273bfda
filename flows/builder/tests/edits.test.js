import "./page";
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { addPath, changeWhen, deletePath } from "../src/flow/pathEdits";
import { findStep, LOOSE, nextByList } from "../src/flow/queries";
import {
  addStep,
  asId,
  changeKind,
  deleteStep,
  duplicateStep,
  insertStep,
  renameStep,
} from "../src/flow/stepEdits";
import { ALL_KINDS, COMMON_KEYS, KINDS } from "../src/flow/vocabulary";

const HERE = { x: 0, y: 0 };
const ids = (flow) => flow.steps.map((step) => step.id);
const booking = () => ({
  start: "day",
  on_request: { person: "day" },
  global_paths: [{ id: "again", to: "day", when: "ai", condition: "Again", tool_name: "go_to_day" }],
  tools: [{ name: "book", url: "https://example.com", steps: ["day", "check"] }],
  steps: [
    { id: "day", kind: "ask", line: "Which day?", answer: { name: "day", type: "date" }, required: true },
    {
      id: "check",
      kind: "confirm",
      reads: ["day"],
      paths: [{ id: "no", to: "day", when: "rule", order: 3 }],
    },
    { id: "bye", kind: "end", line: "Bye." },
  ],
});

test("a renamed step is renamed wherever it is named", () => {
  const flow = booking();
  renameStep(flow, "day", "when");
  const { start, on_request, global_paths, tools, steps } = flow;
  const named = [start, on_request.person, global_paths[0].to, tools[0].steps[0], steps[1].paths[0].to];
  deepEqual(new Set([...named, steps[0].id, ...steps[1].reads]), new Set(["when"]));
  equal(global_paths[0].tool_name, undefined);
  equal(steps[0].answer.name, "day");
});

test("what led to a deleted step leads where it led", () => {
  const flow = booking();
  deleteStep(flow, "day");
  deepEqual(flow, {
    start: "check",
    on_request: { person: "check" },
    global_paths: [{ id: "again", to: "check", when: "ai", condition: "Again" }],
    tools: [{ name: "book", url: "https://example.com", steps: ["check"] }],
    steps: [
      { id: "check", kind: "confirm", paths: [{ id: "no", to: "check", when: "rule", order: 3 }] },
      booking().steps[2],
    ],
  });
});

test("deleting a tool's last step doesn't let it run anywhere", () => {
  const flow = booking();
  deleteStep(flow, "day");
  deleteStep(flow, "check");
  deepEqual(flow.tools[0].steps, ["check"]);
});

test("new steps go last, with ids and names of their own", () => {
  const flow = booking();
  const added = [addStep(flow, "ask", HERE), addStep(flow, "ask", HERE, "ask")];
  deepEqual(ids(flow).slice(3), ["ask", "ask_2"]);
  deepEqual(
    added.map((step) => step.answer.name),
    ["answer", "answer_2"],
  );
});

test("a step put before the next one leads on only if it needs a path and can take one", () => {
  const leadsTo = (kind) => insertStep(booking(), kind, HERE, { from: "day" }).paths?.[0].to;
  deepEqual(["line", "branch"].map(leadsTo), ["check", "check"]);
  deepEqual(["say", "ask", "transfer", "end"].filter(leadsTo), []);
});

test("a step put in a path takes its place, and leads where it led", () => {
  const flow = booking();
  const step = insertStep(flow, "say", HERE, { from: "check", index: 0 });
  deepEqual([flow.steps[1].paths[0].to, step.paths[0].to, step.paths[0].when], ["say", "day", "always"]);
});

test("a copy goes where its original went, and may use its tools", () => {
  const flow = booking();
  const copy = duplicateStep(flow, flow.steps[1], HERE);
  deepEqual(
    copy.paths.map((path) => path.id),
    ["check_copy_to_day", "check_copy_to_bye"],
  );
  equal(flow.steps[1].paths[0].id, "no");
  equal(flow.tools[0].steps.at(-1), "check_copy");
});

test("a change of kind leaves no key that the new kind can't have", () => {
  for (const kind of ALL_KINDS) {
    const flow = booking();
    changeKind(flow, flow.steps[0], kind);
    deepEqual(
      Object.keys(flow.steps[0]).filter((key) => !COMMON_KEYS.includes(key) && !KINDS[kind].keys[key]),
      [],
    );
  }
});

test("an ask that becomes a reply keeps its words and its field, and is no longer read back", () => {
  const flow = booking();
  changeKind(flow, flow.steps[0], "reply");
  const { samples, extract } = flow.steps[0];
  deepEqual([samples, extract, flow.steps[1].reads], ["Which day?", [booking().steps[0].answer], undefined]);
});

test("a new path is of the likely kind", () => {
  const whenFrom = (kind) => {
    const flow = { steps: [{ id: "a", kind }] };
    addPath(flow, "a", "a");
    return flow.steps[0].paths[0].when;
  };
  deepEqual(["reply", "line", "branch", "ask", "transfer"].map(whenFrom), [
    "ai",
    "ai",
    "ai",
    "always",
    "rule",
  ]);
});

test("a path that becomes a rule loses its other keys, and comes after its rivals", () => {
  const flow = booking();
  flow.steps[1].paths.push({ to: "bye", when: "ai", condition: "Done", examples: ["bye"] });
  changeWhen(flow, { from: "check", index: 1 }, "rule");
  deepEqual(flow.steps[1].paths[1], { to: "bye", when: "rule", rules: [{ op: "eq" }], order: 4 });
});

test("deleting the last path leaves no empty list", () => {
  const flow = booking();
  deletePath(flow, { from: null, index: 0 });
  equal("global_paths" in flow, false);
});

test("what is typed becomes an id", () => {
  deepEqual(["Café menu", "2nd-try"].map(asId), ["Cafe_menu", "_2nd_try"]);
});

test("a step is renamed in what reads where a global path came from", () => {
  const flow = booking();
  const rules = [
    { field: "_global_from", op: "in", value: ["day", "day.inner", "daytime"] },
    { field: "other", op: "eq", value: "day" },
  ];
  flow.steps[1].paths[0].rules = rules;
  flow.steps.push({ id: "sum", kind: "set", values: { back: "_global_from == 'day'", word: "'day'" } });
  renameStep(flow, "day", "when");
  deepEqual(
    rules.map((rule) => rule.value),
    [["when", "when.inner", "daytime"], "day"],
  );
  deepEqual(flow.steps[3].values, { back: "_global_from == 'when'", word: "'day'" });
});

test("random edits leave every other step's routes as they were", () => {
  for (let seed = 1; seed <= 200; seed++) {
    let last = seed * 7919;
    const any = (items) => {
      last = (last * 48271) % 2147483647;
      return items[last % items.length];
    };
    const flow = booking();
    // By title, which no edit here changes.
    const routes = () => {
      const title = (id) => findStep(flow, id)?.title ?? id;
      for (const step of flow.steps)
        if (!/^#/.test(step.title) || step.title.endsWith(")")) step.title = `#${any([0]) + last}`;
      return new Map(
        flow.steps.map((step) => [
          step.title,
          [
            ...(step.paths ?? []).map((path) => `${path.when} ${title(path.to)}`),
            ...(nextByList(flow, step) ? [`always ${title(nextByList(flow, step))}`] : []),
          ],
        ]),
      );
    };
    for (let n = 0; n < 25; n++) {
      const [before, step] = [routes(), any(flow.steps)];
      const place = { from: step.id, index: any([...(step.paths ?? [0]).keys()]) };
      const ways = new Set(
        before
          .get(step.title)
          .map((way) => way.split(" ")[1])
          .filter((to) => to !== step.title),
      );
      const [name, change] = any(
        Object.entries({
          add: () => addStep(flow, any(ALL_KINDS), HERE),
          copy: () => duplicateStep(flow, step, HERE),
          rename: () => renameStep(flow, step.id, `s${n}`),
          remove: () => flow.steps.length > 1 && deleteStep(flow, step.id),
          insert: () =>
            (step.paths || nextByList(flow, step)) && insertStep(flow, any(ALL_KINDS), HERE, place),
          join: () => step.kind !== "end" && addPath(flow, step.id, any(flow.steps).id),
          cut: () => step.paths && deletePath(flow, place),
          when: () => step.paths && changeWhen(flow, place, any(["rule", "ai", "always"])),
          kind: () => changeKind(flow, step, any(ALL_KINDS)),
        }),
      );
      change();
      const [after, told] = [routes(), `seed ${seed}, edit ${n}: ${name} ${step.id}`];
      const joined = (way) =>
        after.has(step.title)
          ? way
          : way.replace(new RegExp(`${step.title}$`), ways.size === 1 ? [...ways][0] : LOOSE);
      for (const [title, was] of before) {
        if (title !== step.title || ["add", "copy", "rename"].includes(name))
          deepEqual(after.get(title), was.map(joined), told);
      }
      // Nor does the edited step find a new way on by itself.
      const known = [step.title, LOOSE, ...ways];
      if (["cut", "when", "kind"].includes(name))
        deepEqual(
          after.get(step.title).filter((way) => !known.includes(way.split(" ")[1])),
          [],
          told,
        );
    }
  }
});
