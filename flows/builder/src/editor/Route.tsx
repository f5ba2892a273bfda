/** The route by which a call meets one of Check's findings. */

import { Button, IconButton } from "../controls/buttons";
import { stepName } from "../flow/queries";
import { save } from "./autosave";
import { type Finding, type Hop, state, update, useEditor, useFlow } from "./store";

async function play(route: Hop[]): Promise<void> {
  if (state().status !== "saved") await save();
  if (state().status !== "saved")
    return update({ notice: "The playground tries the saved draft, so mend the errors first." });
  update({ playing: true, trial: null, lit: null, played: { route, nth: (state().played?.nth ?? 0) + 1 } });
}

function Play({ route }: { route: Hop[] }) {
  const canChange = useEditor((now) => now.page.canChange);
  return (
    canChange && (
      <Button className="cv-add" icon="play_arrow" label="Play this route" onClick={() => play(route)} />
    )
  );
}

export function RouteButtons({ finding }: { finding: Finding }) {
  return (
    finding.route && (
      <div className="cv-route-buttons">
        <Button
          className="cv-add"
          icon="route"
          label="Show the route"
          onClick={() => update({ lit: finding })}
        />
        <Play route={finding.route} />
      </div>
    )
  );
}

export function LitRoute({ route }: { route: Hop[] }) {
  const flow = useFlow();
  const words = route.map(({ step, words }) => stepName(flow, step) + (words ? ` (${words})` : ""));
  return (
    <div className="cv-decision cv-route" role="status">
      <p dir="auto">{words.join(" → ")}</p>
      <IconButton icon="close" label="Clear the route" onClick={() => update({ lit: null })} />
    </div>
  );
}
