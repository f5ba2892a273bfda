import "./page";
import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { readValue, set, unused } from "../src/flow/json";
import { pathWords } from "../src/flow/queries";
import { followValue, renameVariable } from "../src/flow/valueEdits";
import { likelyValues, undeclared } from "../src/flow/variables";
import { holds, KINDS, typesFor } from "../src/flow/vocabulary";

test("an emptied key takes its empty holders with it, but not a row", () => {
  const flow = { settings: { voicemail: { line: "Hi" } }, variables: { a: { type: "date" } } };
  set(flow, ["settings", "voicemail", "line"], undefined);
  set(flow, ["variables", "a", "type"], undefined);
  deepEqual(flow, { variables: { a: {} } });
});

test("typed text is a number only if nothing of it would be lost", () => {
  deepEqual(["50", "true", "[1]", "007", "1.10", "null"].map(readValue), [
    50,
    true,
    [1],
    "007",
    "1.10",
    "null",
  ]);
});

test("an unused name keeps to its length", () => {
  equal(unused("abcdef", ["abcde"], 5), "abc_2");
});

test("rules are worded by the page's ops", () => {
  const rules = [
    { field: "recipient_data.due", op: "gte", value: 5 },
    { field: "day", op: "not_exists" },
  ];
  equal(pathWords({ when: "rule", match: "any", rules }), "due is at least 5 or day is missing");
});

test("only names that nothing sets are undeclared, and a yes or no suggests its values", () => {
  const answer = { name: "ok", type: "yes_no" };
  const flow = { steps: [{ id: "a", kind: "ask", line: "{name} {ok} {current_date} {call.id}", answer }] };
  deepEqual(undeclared(flow), ["recipient_data.name"]);
  deepEqual(likelyValues(flow, "ok"), ["yes", "no"]);
});

test("fields and variables are each offered the types that they can have", () => {
  const offers = (use) => ["date", "choice", "money"].filter((type) => new Map(typesFor(use)).has(type));
  deepEqual(
    [offers("field"), offers("variable")],
    [
      ["date", "choice", "money"],
      ["date", "money"],
    ],
  );
});

test("a key's schema says which control it needs", () => {
  const { reply, ask, keypad } = KINDS;
  const shapes = [reply.keys.uses, reply.keys.knowledge, reply.keys.extract, ask.keys.line, ask.keys.answer];
  deepEqual(shapes.map(holds), ["string", "string[]", "Field[]", "string|object", "Field"]);
  deepEqual([keypad.keys.secret, keypad.keys.words_to_interrupt].map(holds), ["boolean", "integer"]);
});

test("a renamed value is renamed wherever it is read, and nowhere else", () => {
  const flow = (name) => ({
    welcome: { en: `{${name}} {${name}.id} {days} {other.day} day` },
    parts: { inner: { welcome: "{day}" } },
    tools: [
      { name: "own", url: "https://example.com/{day}", parameters: { properties: { day: {} } } },
      { name: "plain", url: `https://example.com/{${name}}`, fixed: { field: "day", examples: `{${name}}` } },
    ],
    steps: [
      { id: "day", kind: "ask", answer: { name: "when", min: `{${name}}`, choices_from: `${name}.list` } },
      {
        id: "b",
        kind: "set",
        values: { field: `${name} + days(${name}.n) if "day" == x.day else ${name}[0].day` },
      },
      {
        id: "c",
        kind: "branch",
        paths: [{ to: "day", rules: [{ field: name, value: ["day", `{${name}}`] }] }],
      },
    ],
  });
  const edited = flow("day");
  equal(followValue(edited, "day", "when"), "day is renamed to when in 8 other places too.");
  deepEqual(edited, flow("when"));
});

test("a value that another step also stores keeps its uses, but for the step's own rules", () => {
  const ask = (name, field) => ({ answer: { name }, line: "{day}", paths: [{ rules: [{ field }] }] });
  const flow = { steps: [ask("day", "day"), ask("second", "day")] };
  followValue(flow, "day", "second", flow.steps[1]);
  deepEqual(flow.steps, [ask("day", "day"), ask("second", "second")]);
});

test("a renamed variable is followed by its short name and its full one", () => {
  const flow = (name) => ({
    variables: { [`recipient_data.${name}`]: {} },
    steps: [{ line: `{${name}} {recipient_data.${name}}`, values: { x: `recipient_data.${name} + due` } }],
  });
  const edited = flow("due");
  renameVariable(edited, "recipient_data.due", "recipient_data.owed");
  deepEqual(edited, flow("owed"));
});

test("words that come before an answer still read what the call was sent under its name", () => {
  const flow = (name) => ({
    welcome: "Hello {name}.",
    steps: [
      {
        id: "who",
        kind: "ask",
        line: "Is that {name}?",
        answer: { name: "said" },
        paths: [{ to: "bye", when: "rule", rules: [{ field: name, value: "{recipient_data.name}" }] }],
      },
      { id: "bye", kind: "end", line: `Thanks, {${name}}.` },
    ],
  });
  const edited = flow("name");
  followValue(edited, "name", "said", edited.steps[0]);
  deepEqual(edited, flow("said"));
});
