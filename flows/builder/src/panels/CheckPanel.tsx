import { Button } from "../controls/buttons";
import { Section } from "../controls/layout";
import { discard } from "../editor/autosave";
import { useProblems } from "../editor/findings";
import { useEditor } from "../editor/store";
import { Panel, Problems } from "./Panel";
import { ReadThrough } from "./ReadThrough";

export function CheckPanel() {
  const problems = useProblems();
  const imported = useEditor((now) => now.page.imported);
  const hasErrors = problems.some(({ tone }) => tone === "bad");
  return (
    <Panel title="Check" icon="fact_check" harmless>
      <Section title={hasErrors ? "Errors" : problems.length ? "Warnings" : "Nothing found"}>
        <p className="cp-quiet">
          {hasErrors
            ? "The draft is saved as soon as these are mended. Until then your edits are kept in this browser."
            : problems.length
              ? "These don't stop you from publishing, but each is probably a mistake."
              : "There are no errors or warnings. A flow can still do other than you meant, so read it through and try it in the playground."}
        </p>
        <Problems problems={problems} isElsewhere={() => true} />
        {hasErrors && <Button label="Go back to the last saved draft" onClick={discard} />}
      </Section>
      {imported.length > 0 && (
        <Section title="Notes from the import">
          <ul className="cp-list cv-notes">
            {imported.map((note, index) => (
              <li key={index}>{note}</li>
            ))}
          </ul>
        </Section>
      )}
      {!hasErrors && <ReadThrough />}
    </Panel>
  );
}
