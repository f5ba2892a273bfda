import { Section } from "../controls/layout";
import { SpokenText } from "../controls/SpokenText";
import { useEditor } from "../editor/store";
import { languagesOf } from "../flow/queries";
import { PHRASES } from "../flow/vocabulary";

export function Phrases() {
  const { page, flow, language } = useEditor();
  const languages = languagesOf(flow);
  const builtIn = (code = "") => page.install.phrases[code.split("-")[0] ?? ""];
  const usual =
    builtIn(languages.includes(language) ? language : "") ?? builtIn(languages[0]) ?? builtIn("en");
  return (
    <Section title="Phrases">
      <p className="cp-quiet">
        The agent has its own words for these moments, in English, Hindi and Spanish. Write over any of them.
      </p>
      {Object.entries(PHRASES).map(([name, label]) => (
        <SpokenText
          key={name}
          at={["phrases", name]}
          label={label}
          rows={1}
          placeholder={usual?.[name]}
          builtIn={builtIn}
        />
      ))}
    </Section>
  );
}
