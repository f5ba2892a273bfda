import { useState } from "react";
import { Button } from "../controls/buttons";
import { Box } from "../controls/inputs";
import { Group } from "../controls/layout";
import { post } from "../editor/server";
import { useFlow } from "../editor/store";
import { readValue } from "../flow/json";
import type { Tool } from "../flow/types";
import { namesIn } from "../flow/variables";

type Result = { answer?: unknown; failure: string; ms?: number };

export function ToolTest({ tool }: { tool: Tool }) {
  const flow = useFlow();
  const [typed, setTyped] = useState(new Map<string, string>());
  const [result, setResult] = useState<Result | "waiting">();
  const parameters = tool.parameters?.properties ?? {};
  const byActions = flow.steps.flatMap((step) =>
    step.tool === tool.name ? Object.keys(step.arguments ?? {}) : [],
  );
  const sent = [...Object.keys(parameters), ...byActions].filter(
    (name) => !Object.hasOwn(tool.fixed ?? {}, name),
  );
  const named = namesIn([tool.url, tool.headers, tool.fixed]).filter(
    (name) => !name.startsWith("workspace."),
  );

  async function test() {
    const read = (name: string, text: string) =>
      parameters[name]?.type === "string" ? text : readValue(text);
    const given = (names: string[]) =>
      Object.fromEntries(
        [...typed].flatMap(([name, text]) =>
          text && names.includes(name) ? [[name, read(name, text)]] : [],
        ),
      );
    setResult("waiting");
    const body = { tool, variables: flow.variables ?? {}, arguments: given(sent), values: given(named) };
    setResult(await post<Result>("testTool", body).catch((error) => ({ failure: error.message })));
  }

  return (
    <div className="cv-test" data-own-undo>
      <Group
        label="Try it"
        about="This really calls the address, so a tool that books or charges will do so."
      >
        {[...new Set([...sent, ...named])].map((name) => (
          <Box
            key={name}
            label={name}
            value={typed.get(name) ?? ""}
            onChange={(text) => setTyped(new Map(typed).set(name, text))}
          />
        ))}
        <Button
          icon="play_arrow"
          label={result === "waiting" ? "Testing…" : "Test"}
          disabled={result === "waiting"}
          onClick={test}
        />
        <div role="status">
          {typeof result === "object" &&
            (result.failure ? (
              <p className="cp-note cp-bad cv-lines">{result.failure}</p>
            ) : (
              <>
                <p className="cp-note cp-good">It answered in {result.ms} ms.</p>
                <pre className="cp-code">{JSON.stringify(result.answer, null, 2)}</pre>
              </>
            ))}
        </div>
      </Group>
    </div>
  );
}
