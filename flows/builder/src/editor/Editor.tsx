import { produce } from "immer";
import { useEffect } from "react";
import { Button, IconButton } from "../controls/buttons";
import { Dialog } from "../controls/Dialog";
import { findStep, LOOSE, stepName } from "../flow/queries";
import { counted, looseEnds } from "../flow/sideEffects";
import { deleteStep, wayOn } from "../flow/stepEdits";
import { SidePanel } from "../panels/SidePanel";
import { download } from "./autosave";
import { Canvas } from "./Canvas";
import { Conflict } from "./Conflict";
import { CoverageBar } from "./CoverageBar";
import { removeSteps } from "./commands";
import { KEYS, onKey } from "./keys";
import { LeftBehind } from "./LeftBehind";
import { Playground } from "./Playground";
import { state, undo, update, useEditor } from "./store";
import { Toolbar } from "./Toolbar";

const NOTICE_MS = 12_000;
const close = () => update({ dialog: null });

export function Editor() {
  const playing = useEditor((now) => now.playing);
  const showsCoverage = useEditor((now) => now.showsCoverage);
  const dialog = useEditor((now) => now.dialog);
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <div className="cv cv-editor">
      <Toolbar />
      <Trouble />
      <LeftBehind />
      {showsCoverage && <CoverageBar />}
      <main>
        <Canvas />
        <SidePanel />
        {playing && <Playground />}
      </main>
      <Notice />
      {dialog === "conflict" && <Conflict />}
      {dialog === "delete" && <Deleting />}
      {dialog === "keys" && (
        <Dialog title="Keyboard and mouse" onClose={close}>
          <dl className="cv-keys">
            {KEYS.flatMap(([keys, does]) => [<dt key={keys}>{keys}</dt>, <dd key={does}>{does}</dd>])}
          </dl>
          <footer>
            <Button label="Close" onClick={close} />
          </footer>
        </Dialog>
      )}
    </div>
  );
}

function Trouble() {
  const status = useEditor((now) => now.status);
  const failure = useEditor((now) => now.failure);
  if (status === "conflict") {
    return (
      <p className="cv-trouble cp-warn" role="alert">
        Someone else has saved this agent. Your edits are kept in this browser.
        <Button label="Review and combine" onClick={() => update({ dialog: "conflict" })} />
      </p>
    );
  }
  if (status !== "failed") return null;
  return (
    <p className="cv-trouble cp-bad" role="alert">
      {failure} Your edits are kept in this browser, and saving is tried again every few seconds.
      <Button label="Download mine" onClick={() => download()} />
    </p>
  );
}

function Notice() {
  const notice = useEditor((now) => now.notice);
  const canUndo = useEditor((now) => now.noticed === now.flow);
  useEffect(() => {
    const timer = setTimeout(() => notice && update({ notice: "" }), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div className="cv-notice" role="status">
      <span>{notice}</span>
      {canUndo && (
        <button type="button" className="cv-take-back" aria-label="Undo this" onClick={undo}>
          Undo
        </button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => update({ notice: "" })} />
    </div>
  );
}

function Deleting() {
  const { flow, picked } = state();
  const after = produce(flow, (draft) => {
    for (const id of picked) deleteStep(draft, id);
  });
  const loose = looseEnds(after) - looseEnds(flow);
  const only = picked.length === 1 ? findStep(flow, picked[0]) : undefined;
  const onward = only ? wayOn(flow, only) : LOOSE;
  const what = picked.length === 1 ? `“${stepName(flow, picked[0] ?? "")}”` : counted(picked.length, "step");
  return (
    <Dialog title={`Delete ${what}?`} onClose={close}>
      <p>
        {onward !== LOOSE && `Whatever leads there will lead to “${stepName(flow, onward)}”. `}
        {loose > 0 && `That leaves ${counted(loose, "loose end")}, for you to lead somewhere or delete. `}
        Undo brings it all back.
      </p>
      <footer>
        <Button className="cp-danger" label="Delete" onClick={removeSteps} />
        <Button label="Cancel" onClick={close} />
      </footer>
    </Dialog>
  );
}
