import { Box, Tick } from "../controls/inputs";
import { Section } from "../controls/layout";
import { put, type, useEditor, useValue } from "../editor/store";

const SECTIONS = {
  identity: "Who we are",
  facts: "Facts",
  style: "How we speak",
  questions: "Callers' questions",
  handover: "Handing over",
  never: "Never",
};

function Change({ name, label }: { name: string; label: string }) {
  const at = ["sop", name];
  const change = useValue<{ add?: string; replace?: string }>(at);
  const shared = useEditor((now) => now.page.install.sop[name]);
  const replaces = change?.replace != null;
  const text = change?.replace ?? change?.add ?? "";
  const written = (words: string, instead: boolean) =>
    instead ? { replace: words } : words ? { add: words } : undefined;
  return (
    <div className="cv-group">
      <Box
        label={label}
        rows={2}
        variables
        value={text}
        onChange={(words) => type(at, written(words, replaces))}
      />
      {shared && (
        <blockquote>
          Shared: <span className={replaces ? "is-replaced" : ""}>{shared}</span>
        </blockquote>
      )}
      {(shared || replaces) && (
        <Tick
          label="Leave the shared text out, for this agent"
          checked={replaces}
          onChange={(instead) => put(at, written(text, instead))}
        />
      )}
    </div>
  );
}

export const Sop = () => (
  <Section title="Standard operating procedure">
    <p className="cp-quiet">
      All your agents share one SOP. What you write here is added to it, for this agent alone.
    </p>
    {Object.entries(SECTIONS).map(([name, label]) => (
      <Change key={name} name={name} label={label} />
    ))}
  </Section>
);
