import { edit, useEditor, useValue } from "../editor/store";
import { set, showValue } from "../flow/json";
import type { At } from "../flow/types";
import { AddButton } from "./buttons";
import { type Bound, Box, type Choices, readNumber, Select, Tick } from "./inputs";
import { Card, Group, Pair } from "./layout";

type Parts = Record<string, unknown>;

const EFFORTS = ["none", "minimal", "low", "medium", "high"];

/** A model or a voice, which a flow may give as a name alone: that is its `main` part. */
export function useParts(at: At, main: string) {
  const value = useValue<string | Parts>(at);
  const parts: Parts = typeof value === "string" ? { [main]: value } : (value ?? {});
  return (key: string, read = (text: string): unknown => text || undefined) => ({
    value: showValue(parts[key]),
    onChange: (text: string) =>
      edit(
        (flow) => {
          if (typeof value === "string") set(flow, at, { ...parts });
          set(flow, [...at, key], read(text));
        },
        [...at, key].join("/"),
      ),
  });
}

export function useProviders(usual: string, role?: string): Choices {
  const added = useEditor((now) => now.page.install[role === "speech" ? "speech" : "providers"]);
  return [
    ["", usual],
    ["builtin", "Built in"],
    ["openai", "OpenAI or compatible"],
    ...(role === "decision" ? [["openai_decisions", "OpenAI Decisions"] as const] : []),
    ...added.filter((name) => name !== "builtin" && name !== "openai").map((name) => [name, name] as const),
  ];
}

type Role = "reply" | "decision" | "speech";

function StandIn({ at, main, job }: { at: At; main: string; job: Role }) {
  const part = useParts(at, "provider");
  return (
    <Pair>
      <Select label="Stand-in" choices={useProviders("The same provider", job)} {...part("provider")} />
      <Box label={`Its ${main}`} placeholder="The usual one" {...part(main)} />
    </Pair>
  );
}

/** Who stands in for the model or voice at `at`. An empty list is nobody, and no list is the built-in one. */
export function Fallbacks({ at, main, job }: { at: At; main: string; job: Role }) {
  const value = useValue<string | Parts>(at);
  const listed = useValue<unknown[]>([...at, "fallback"]);
  const write = (next: unknown[] | undefined) =>
    edit((flow) => {
      if (typeof value === "string") set(flow, at, { [main]: value });
      set(flow, [...at, "fallback"], next);
    });
  return (
    <>
      {listed?.map((_, index) => (
        <Card
          key={index}
          name="this stand-in"
          onRemove={() => write(listed.length > 1 ? listed.filter((_, other) => other !== index) : undefined)}
        >
          <StandIn at={[...at, "fallback", index]} main={main} job={job} />
        </Card>
      ))}
      <div className="cv-line">
        {listed?.length ? (
          <small>They are tried in order, and then the built-in one.</small>
        ) : (
          <Tick
            label="If it fails, the built-in one stands in"
            checked={!listed}
            onChange={(on) => write(on ? undefined : [])}
          />
        )}
        <AddButton label="Add stand-in" onClick={() => write([...(listed ?? []), { provider: "builtin" }])} />
      </div>
    </>
  );
}

export function ModelForm({ at, usual, job, ...labels }: Bound & { usual: string; job: Role }) {
  const part = useParts(at, "model");
  return (
    <Group {...labels}>
      <Pair>
        <Select label="Provider" choices={useProviders(usual, job)} {...part("provider")} />
        <Box label="Model" placeholder={usual} {...part("model")} />
      </Pair>
      {job !== "speech" && (
        <Pair>
          <Box
            label="Temperature"
            placeholder="0 to 2"
            inputMode="decimal"
            {...part("temperature", readNumber)}
          />
          <Box label="Max tokens" inputMode="decimal" {...part("max_tokens", readNumber)} />
          <Box label="Effort" placeholder="If it reasons" suggest={() => EFFORTS} {...part("effort")} />
        </Pair>
      )}
      <Fallbacks at={at} main="model" job={job} />
    </Group>
  );
}
