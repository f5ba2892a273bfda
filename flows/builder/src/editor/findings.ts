/** Check's findings, in the words that the panels use. Check itself speaks of the flow's keys. */

import { useMemo } from "react";
import { findPath, outermost, pathLabel, stepName } from "../flow/queries";
import type { Flow } from "../flow/types";
import { type Finding, openPanel, openPath, pick, update, useEditor } from "./store";

export type Problem = Finding & { tone: "bad" | "warn" };

const WORDING: [RegExp, string][] = [
  [/^(Global path|Path) .* leads to "\?".*/, "This is a loose end. Choose where it goes."],
  [/^"start" names "\?".*/, "There is no first step. Open one, and choose Make first step in its menu."],
  [/^"on_request\.(\w+)" names "\?".*/, "The step that handled the request $1 is gone. Choose another."],
  [/^(Global path|Path) \S+ \(to \S+\):? /, "This path "],
  [/^This path "rules\[(\d+)\]\.field".*/, "A rule has no field. Choose what it tests."],
  [/^This path "event".*/, "This path has no event. Give its name."],
  [/^(This path )?"(collect|extract)\[\d+\]\.name".*/, "A field has no name. Give it one."],
  [/^This path "/, '"'],
  [/^"tool" is missing.*/, "No tool is chosen. Choose one, or add one in Settings › Tools."],
  [/^"reads" is missing.*/, "Nothing is read back. Choose at least one Ask step."],
  [/^"(answer|answer\.name|save_as)" is missing.*/, "The answer has no name to be saved under. Give it one."],
  [/^"line" is (empty|missing).*/, "There is no question yet. Write one."],
  [/^"part" is missing.*/, "No agent is chosen. Choose the one to run."],
  [/^"(text|subject|to)" is empty/, "“$1” is empty"],
  [/^“text”/, "The message"],
  [/^“subject”/, "The subject"],
  [/^“to”/, "“To”"],
  [/^"schedules\.([^".]+)\.(?:hours\.)?(\w+)":?/, "The hours “$1”, $2:"],
  [
    /^"settings.handover_schedule" names ("[^"]*").*/,
    "Handing over keeps to the hours $1, which aren't there. Choose others.",
  ],
  [/^In "after_call": /, ""],
  [/^"after_call.fields\[\d+\]\.name".*/, "A field has no name. Give it one."],
  [/^"slug".*/, "The slug can have only small letters, digits, - and _."],
  [/^"on_request.opt_out"/, "The step after an opt-out"],
  [/"values\.([^"]+)"/, "The value $1"],
  [/"(?:settings\.)?check_below"/, "“Ask first below”"],
  [/"choices_from"/, "“Choices from a list”"],
  [/^"tries"/, "“Tries”"],
  [/^"name" is missing.*/, "The agent has no name. Give it one."],
  [/a rule path for _result eq "error"/, "a Rule path where _result is error"],
  [/ not_exists\./, " “is missing”."],
  [/ "\w+" needs one\./, " Give it one."],
  [/in "variables"/, "in Settings › Variables"],
  [/to "tools"/, "in Settings › Tools"],
  [/to "requests"/, "in Settings › Requests"],
  [/\bai path/, "path that the AI decides"],
  [
    /"(?:settings\.|models\.|tools\[\d+\]\.)?(min_digits|max_digits|decision_model|min_confidence|max_tokens|words_to_interrupt)"/g,
    "$1",
  ],
  [/\bmin_digits\b/g, "“Fewest digits”"],
  [/\bmax_digits\b/g, "“Most digits”"],
  [/\bdecision_model\b/, "decision model"],
  [/\bmin_confidence\b/, "“Lowest confidence”"],
  [/\bmax_tokens\b/, "“Max tokens”"],
  [/\bwords_to_interrupt\b/, "“Words to interrupt”"],
  [/"(choices|number|steps|credential)"/, "$1"],
  [/"url"/, "web address"],
];

const SECTIONS: [RegExp, string][] = [
  [/^The tool|^"tools/, "tools"],
  [/^(In )?"after_call/, "after"],
  [/^"schedules/, "hours"],
  [/handover_/, "requests"],
  [/check_below/, "models"],
  [/"variables/, "variables"],
  [/request/, "requests"],
  [/^The phrase|^"phrases/, "phrases"],
  [/^"sop/, "sop"],
  [/^"models|min_confidence/, "models"],
  [/^"settings|voicemail/, "call"],
];

export const plainly = ({ message }: Finding) =>
  WORDING.reduce((text, [from, to]) => text.replace(from, to), message);

/** The section of the settings that a finding about the whole flow belongs to. */
export function sectionOf({ step, path_index, message }: Finding): string | undefined {
  if (step !== null) return undefined;
  return path_index !== null
    ? "global"
    : (SECTIONS.find(([pattern]) => pattern.test(message))?.[1] ?? "general");
}

export function placeOf(flow: Flow, { step, path_index: index }: Finding): string {
  const path = index === null ? undefined : findPath(flow, { from: step, index });
  const owner = step !== null ? stepName(flow, step) : path ? "Any step" : "Settings";
  return path ? `${owner} → ${stepName(flow, path.to)}${path.label ? ` (${pathLabel(path)})` : ""}` : owner;
}

export function goTo(finding: Finding): void {
  update({ lit: finding.route ? finding : null });
  // A step inside a part is edited in that agent.
  if (finding.step?.includes(".")) pick(outermost(finding.step));
  else if (finding.path_index !== null) openPath({ from: finding.step, index: finding.path_index });
  else if (finding.step !== null) pick(finding.step);
  else openPanel(sectionOf(finding) ?? "general");
}

/** As Check last found it, since an edit can move its paths or mend it. */
export const useLit = () =>
  useEditor(({ lit, errors, warnings }) =>
    lit
      ? [...errors, ...warnings].find(({ step, message }) => step === lit.step && message === lit.message)
      : undefined,
  );

export function useProblems(): Problem[] {
  const errors = useEditor((now) => now.errors);
  const warnings = useEditor((now) => now.warnings);
  return useMemo(
    () => [
      ...errors.map((each): Problem => ({ ...each, tone: "bad" })),
      ...warnings.map((each): Problem => ({ ...each, tone: "warn" })),
    ],
    [errors, warnings],
  );
}
