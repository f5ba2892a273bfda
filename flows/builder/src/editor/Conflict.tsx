/** Someone else saved first. The server merges the two, and asks about what both changed. */

import { useEffect, useState } from "react";
import { Button } from "../controls/buttons";
import { Dialog } from "../controls/Dialog";
import type { Flow } from "../flow/types";
import { placed } from "../graph/layout";
import { download, rebase } from "./autosave";
import { post } from "./server";
import { type Moment, state, update } from "./store";

type Clash = { key: string; place: string; mine: string; theirs: string };
type Merge = {
  flow: Flow;
  theirs: Flow;
  revision: number;
  by: string;
  changes: string[];
  clashes: Clash[];
  earlier: Flow[];
};
type Side = "mine" | "theirs";

const MOST_UNDOS = 30;
const MOST_CHARACTERS = 1_000_000;

function merge(choices = {}, past: Moment[] = []): Promise<Merge> {
  const { saved, flow } = state();
  return post<Merge>("merge", { base: saved, flow, choices, earlier: past.map((moment) => moment.flow) });
}

/** As much of the undo list as one request should carry. */
function recent(): Moment[] {
  const { past, flow } = state();
  const count = Math.min(MOST_UNDOS, Math.floor(MOST_CHARACTERS / JSON.stringify(flow).length));
  return past.slice(Math.max(0, past.length - count));
}

export function Conflict() {
  const [found, setFound] = useState<Merge>();
  const [choices, setChoices] = useState<Record<string, Side>>({});
  const [fault, setFault] = useState("");
  useEffect(() => void merge().then(setFound, (error) => setFault(error.message)), []);
  // It can open in the middle of a sentence, whose next space would press a focused button.
  useEffect(() => document.querySelector("dialog")?.focus(), []);

  async function combine() {
    try {
      const moments = recent();
      const merged = await merge(choices, moments);
      if (merged.revision === found?.revision) {
        // Edits that came back after a reload have no undo list, and are taken back as one.
        const flows = moments.length ? merged.earlier : [merged.theirs];
        const past = flows.map((flow) => ({ flow: placed(flow), picked: [], path: null }));
        rebase(placed(merged.theirs), merged.revision, placed(merged.flow), past);
        return update({
          notice: "Your edits and theirs are combined. Their draft is also kept under Versions.",
        });
      }
      setFound(merged);
      setChoices({});
      setFault("They have just saved again. Look over the list once more.");
    } catch (error) {
      setFault((error as Error).message);
    }
  }

  const who = found?.by || "Someone else";
  return (
    <Dialog title={`${who} saved this agent while you were editing`} onClose={() => update({ dialog: null })}>
      <p>
        Nothing is lost: their edits are saved, and yours are kept in this browser until you combine the two.
      </p>
      {fault && <p className="cp-note cp-bad">{fault}</p>}
      {found && (
        <>
          <h3>What they changed</h3>
          <ul className="cp-list">
            {found.changes.map((change, index) => (
              <li key={index}>{change}</li>
            ))}
            {!found.changes.length && <li>Only where steps stand on the canvas, or an example was erased</li>}
          </ul>
          <h3>
            {found.clashes.length
              ? "You both changed these. Choose which to keep."
              : "None of it clashes with your edits."}
          </h3>
        </>
      )}
      {found?.clashes.map((clash) => (
        <fieldset key={clash.key} className="cv-clash">
          <legend>{clash.place}</legend>
          {(["mine", "theirs"] as const).map((side) => (
            <label key={side}>
              <input
                type="radio"
                name={clash.key}
                checked={choices[clash.key] === side}
                onChange={() => setChoices({ ...choices, [clash.key]: side })}
              />
              <strong>{side === "mine" ? "Yours" : "Theirs"}</strong>
              <span dir="auto">{clash[side]}</span>
            </label>
          ))}
        </fieldset>
      ))}
      <footer>
        <Button label="Download mine" onClick={() => download()} />
        <Button label="Later" onClick={() => update({ dialog: null })} />
        <Button
          className="cp-primary"
          label="Combine both"
          disabled={!found?.clashes.every(({ key }) => choices[key])}
          onClick={combine}
        />
      </footer>
    </Dialog>
  );
}
