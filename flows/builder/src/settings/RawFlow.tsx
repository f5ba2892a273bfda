import { useState } from "react";
import { Button } from "../controls/buttons";
import { Section } from "../controls/layout";
import { post } from "../editor/server";
import { replace, update, useEditor } from "../editor/store";
import type { Flow } from "../flow/types";
import { placed } from "../graph/layout";

export function RawFlow() {
  const { flow, raw, page } = useEditor();
  const [fault, setFault] = useState("");

  function drop() {
    update({ raw: null });
    setFault("");
  }

  async function apply() {
    try {
      replace(placed((await post<{ flow: Flow }>("read", { text: raw })).flow));
      drop();
    } catch (error) {
      setFault((error as Error).message);
    }
  }

  return (
    <Section title="Raw flow">
      <p className="cp-quiet">
        The whole agent as JSON, for those who like it. It follows{" "}
        <a className="cp-link" href={page.urls.schema} target="_blank" rel="noreferrer">
          this JSON Schema
        </a>
        .
      </p>
      <textarea
        className="cv-input cv-raw"
        aria-label="Raw flow"
        spellCheck={false}
        data-own-undo
        value={raw ?? JSON.stringify(flow, null, 2)}
        onChange={(event) => update({ raw: event.target.value })}
      />
      {fault && (
        <p className="cp-note cp-bad cv-lines" role="alert">
          {fault}
        </p>
      )}
      <div className="cp-actions">
        <Button className="cp-primary" label="Apply" disabled={raw === null} onClick={apply} />
        <Button label="Discard" disabled={raw === null} onClick={drop} />
        {raw !== null && <span className="cp-quiet">Applying replaces the whole flow with this text.</span>}
      </div>
    </Section>
  );
}
