import { Handle, type NodeProps, Position } from "@xyflow/react";
import { type CSSProperties, createContext, memo, useContext } from "react";
import { Icon } from "../controls/buttons";
import type { PathPlace } from "../flow/types";
import { HANDLED, KINDS } from "../flow/vocabulary";
import { Badge, toneOf } from "./Badge";
import type { StepElement } from "./elements";

export const OpenPath = createContext<((place: PathPlace) => void) | undefined>(undefined);

const usesInWords = (uses: string) =>
  uses === "end_call" ? "hangs up" : uses === "transfer" ? "transfers" : uses;

/** Global paths are tags on the step that they lead to: an arrow from every step would hide the rest. */
export const StepNode = memo(({ data, isConnectable }: NodeProps<StepElement>) => {
  const open = useContext(OpenPath);
  const kind = KINDS[data.kind];
  return (
    <div
      className={`cv-step kind-${data.kind} ${toneOf(data.mark)}`}
      style={{ "--weight": data.mark?.weight ?? 0 } as CSSProperties}
    >
      <div className="cv-entries">
        {data.isFirst && <span className="cv-entry is-first">First step</span>}
        {data.requests.map((name) => (
          <span key={name} className="cv-entry">
            <Icon name="record_voice_over" /> {HANDLED[name]?.[1]}
          </span>
        ))}
        {data.entries.map(({ index, label, mark, selected }) => (
          <span key={index} className={`cv-entry ${toneOf(mark)} ${selected ? "is-selected" : ""}`}>
            <button
              type="button"
              className="nodrag"
              title={`From any step: ${label}`}
              disabled={!open}
              onKeyDown={(event) => event.key === "Enter" && event.stopPropagation()}
              onClick={(event) => {
                event.stopPropagation();
                open?.({ from: null, index });
              }}
            >
              <Icon name="public" /> <span>Any step: {label}</span>
            </button>
            <Badge mark={mark} />
          </span>
        ))}
      </div>
      <div className="cv-step-kind">
        <Icon name={kind.icon} />
        <span>
          {kind.name}
          {data.closes && ` · ${usesInWords(data.closes)}`}
        </span>
        <Badge mark={data.mark} />
      </div>
      <strong dir="auto">{data.title}</strong>
      <p dir="auto">{data.words}</p>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <Handle
        type="source"
        position={Position.Bottom}
        isConnectable={isConnectable && data.kind !== "end"}
        title="Drag to another step to add a path"
      />
    </div>
  );
});
