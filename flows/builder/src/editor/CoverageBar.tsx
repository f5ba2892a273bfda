/** Keeps the draft's test coverage current for as long as it is shown. `marks.ts` draws it. */

import { useEffect, useState } from "react";
import { Button, IconButton } from "../controls/buttons";
import { counted } from "../flow/sideEffects";
import { csrfToken } from "./server";
import { type Coverage, update, useEditor } from "./store";

const POLL_MS = 2000;

export function CoverageBar() {
  const urls = useEditor((now) => now.page.coverage);
  const coverage = useEditor((now) => now.coverage);
  const revision = useEditor((now) => now.revision);
  const [runs, setRuns] = useState(0);
  const [fault, setFault] = useState("");

  useEffect(() => {
    const leaving = new AbortController();
    async function look() {
      try {
        const response = await fetch(urls?.url ?? "", { signal: leaving.signal });
        const found: Coverage = await response.json();
        update({ coverage: found });
        setFault("");
        if (found.running) setTimeout(look, POLL_MS);
      } catch {
        if (!leaving.signal.aborted) setFault("The coverage can't be loaded.");
      }
    }
    void look();
    return () => leaving.abort();
  }, [urls, revision, runs]);

  async function run(url: string) {
    const request = {
      method: "POST",
      body: new URLSearchParams({ unrun: "1" }),
      headers: { "X-CSRFToken": csrfToken() },
    };
    const response = await fetch(url, request).catch(() => null);
    if (response?.ok) setRuns(runs + 1);
    else setFault("The tests couldn't be started.");
  }

  return (
    <p className="cv-trouble cv-coverage" role="status">
      {fault || (coverage ? `${coverage.covered} of ${counted(coverage.paths, "path")} tested.` : "Loading…")}
      {coverage?.running ? ` Running ${counted(coverage.running, "test")}…` : ""}
      {coverage && coverage.not_run > 0 && !coverage.running && urls?.run && (
        <Button
          label={`Run ${counted(coverage.not_run, "test")} on this draft`}
          onClick={() => run(urls.run ?? "")}
        />
      )}
      {urls?.callers && (
        <a className="cp-link" href={urls.callers}>
          Test callers
        </a>
      )}
      <IconButton icon="close" label="Hide the coverage" onClick={() => update({ showsCoverage: false })} />
    </p>
  );
}
