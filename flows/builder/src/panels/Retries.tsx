import { Amount } from "../controls/inputs";
import { Folded } from "../controls/layout";
import { SpokenText } from "../controls/SpokenText";
import type { At, Step } from "../flow/types";

export function Retries({ step, at }: { step: Step; at: At }) {
  const tries = step.tries ?? 2;
  const hasLimits = step.answer?.min != null || step.answer?.max != null;
  const words = step.retry_line || step.invalid_line ? ", with your own words" : "";
  return (
    <Folded title="When the answer won't do" summary={`${tries} ${tries === 1 ? "try" : "tries"}${words}`}>
      <Amount
        at={[...at, "tries"]}
        label="Tries"
        usual={2}
        about="From 1 to 5. Then the answer is missing."
      />
      <SpokenText
        at={[...at, "retry_line"]}
        label="After an unclear answer"
        about="Left empty, the question is asked again."
      />
      {(hasLimits || step.invalid_line) && (
        <SpokenText
          at={[...at, "invalid_line"]}
          label="After an answer outside the limits"
          about="It is said alone, so ask again in it. Left empty, the agent names the limit."
        />
      )}
    </Folded>
  );
}
