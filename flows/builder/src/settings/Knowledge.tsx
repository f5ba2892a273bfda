import { Several } from "../controls/inputs";
import { Section } from "../controls/layout";
import { useEditor } from "../editor/store";
import type { At } from "../flow/types";

export function KnowledgeChoice({ at, about }: { at: At; about: string }) {
  const bases = useEditor((now) => now.page.install.knowledge);
  return (
    <Several
      at={at}
      label="Knowledge bases"
      about={about}
      choices={bases.map((name) => [name, name])}
      none="There are none yet. Add one under Knowledge in the admin, then reload this page."
    />
  );
}

export const Knowledge = () => (
  <Section title="Knowledge">
    <KnowledgeChoice
      at={["knowledge"]}
      about="The agent answers callers' questions from the documents in these."
    />
  </Section>
);
