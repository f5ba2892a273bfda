import type { ComponentType } from "react";
import { sectionOf, useProblems } from "../editor/findings";
import { openPanel } from "../editor/store";
import { Panel } from "../panels/Panel";
import { AfterTheCall } from "./AfterTheCall";
import { General } from "./General";
import { Knowledge } from "./Knowledge";
import { Models } from "./Models";
import { OnTheCall } from "./OnTheCall";
import { Phrases } from "./Phrases";
import { RawFlow } from "./RawFlow";
import { GlobalPaths, Requests } from "./Requests";
import { Schedules } from "./Schedules";
import { Sop } from "./Sop";
import { Tools } from "./Tools";
import { Variables } from "./Variables";

const SECTIONS: Record<string, [string, ComponentType]> = {
  general: ["General", General],
  variables: ["Variables", Variables],
  global: ["Global paths", GlobalPaths],
  requests: ["Requests", Requests],
  hours: ["Opening hours", Schedules],
  tools: ["Tools", Tools],
  knowledge: ["Knowledge", Knowledge],
  sop: ["SOP", Sop],
  phrases: ["Phrases", Phrases],
  models: ["Models", Models],
  call: ["On the call", OnTheCall],
  after: ["After the call", AfterTheCall],
  raw: ["Raw flow", RawFlow],
};

export function SettingsPanel({ section }: { section: string }) {
  const problems = useProblems();
  const Form = SECTIONS[section]?.[1] ?? General;
  const nav = (
    <nav aria-label="Settings">
      {Object.entries(SECTIONS).map(([name, [title]]) => {
        const tone = problems.find((problem) => sectionOf(problem) === name)?.tone;
        return (
          <button key={name} type="button" aria-current={name === section} onClick={() => openPanel(name)}>
            {title}
            {tone && <span className={`cv-dot tone-is-${tone}`} title="Check found something here" />}
          </button>
        );
      })}
    </nav>
  );
  return (
    <Panel
      title="Settings"
      icon="tune"
      className="is-wide"
      nav={nav}
      problems={problems.filter((problem) => sectionOf(problem) === section)}
      isElsewhere={(problem) => problem.path_index !== null}
    >
      <Form />
    </Panel>
  );
}
