import { useEffect, useRef } from "react";
import { IconButton } from "../controls/buttons";
import { stepName } from "../flow/queries";
import { percent } from "./marks";
import { type Decision, state, update, useEditor, useFlow } from "./store";

type Told = { type?: string; step: string; decision: Decision | null };

export function Playground() {
  const url = useEditor((now) => now.page.urls.playground);
  const played = useEditor((now) => now.played);
  const isBehind = useEditor((now) => !["saved", "saving"].includes(now.status));
  const frame = useRef<HTMLIFrameElement>(null);

  useEffect(() => {
    function listen({ source, origin, data }: MessageEvent<Told>) {
      if (source !== frame.current?.contentWindow || origin !== location.origin) return;
      if (data.type !== "callpath.playground") return;
      const decisions = data.decision ? [...(state().trial?.decisions ?? []), data.decision] : [];
      update({ trial: { step: data.step, decisions } });
    }
    addEventListener("message", listen);
    return () => {
      removeEventListener("message", listen);
      update({ trial: null, played: null });
    };
  }, []);

  return (
    <aside className="cv-playground" aria-label="Playground">
      {isBehind && (
        <p className="cp-note cp-warn">
          Your latest edits aren't saved, so this tries the draft without them.
        </p>
      )}
      <iframe
        key={played?.nth}
        ref={frame}
        title="Playground"
        src={played ? `${url}&route=${encodeURIComponent(JSON.stringify(played.route))}` : url}
        allow="microphone; autoplay"
      />
    </aside>
  );
}

export function LatestDecision() {
  const flow = useFlow();
  const decision = useEditor((now) => now.trial?.decisions.at(-1));
  if (!decision) return null;
  const from = stepName(flow, decision.from);
  return (
    <div className="cv-decision" role="status">
      <div>
        <strong>{decision.to ? `${from} → ${stepName(flow, decision.to)}` : `Stayed on ${from}`}</strong>
        {decision.confidence !== null && <span className="cp-tag">{percent(decision.confidence)} sure</span>}
        <p>{decision.reason}</p>
      </div>
      <IconButton icon="close" label="Clear the route" onClick={() => update({ trial: null })} />
    </div>
  );
}
