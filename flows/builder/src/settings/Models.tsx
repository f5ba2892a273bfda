import { Amount, Box, List, readNumber, Select, Text } from "../controls/inputs";
import { Group, Pair, Section } from "../controls/layout";
import { Fallbacks, ModelForm, useParts, useProviders } from "../controls/ModelForm";
import { useFlow, useValue } from "../editor/store";
import { languageName, languagesOf } from "../flow/queries";

const USUAL = "The usual one";

function Voice({ language }: { language: string }) {
  const part = useParts(["models", "voices", language], "voice");
  return (
    <Group label={`${languageName(language)} voice`}>
      <Pair>
        <Select label="Provider" choices={useProviders(USUAL, "speech")} {...part("provider")} />
        <Box label="Voice" placeholder={USUAL} {...part("voice")} />
      </Pair>
      <Pair>
        <Box label="Model" placeholder={USUAL} {...part("model")} />
        <Box label="Speed" placeholder="0.5 to 1.5" inputMode="decimal" {...part("speed", readNumber)} />
      </Pair>
      <Fallbacks at={["models", "voices", language]} main="voice" job="speech" />
    </Group>
  );
}

export function Models() {
  const voiced = new Set([...languagesOf(useFlow()), ...Object.keys(useValue(["models", "voices"]) ?? {})]);
  return (
    <>
      <Section title="Choosing the next step">
        <Text
          at={["guidance"]}
          label="Decision guidance"
          rows={3}
          variables
          about="Advice on choosing paths, for every step. It replaces the built-in advice, so say what to do when nothing fits."
        />
        <Amount
          at={["settings", "min_confidence"]}
          label="Lowest confidence"
          usual={0}
          about="From 0 to 1. When the AI is less sure than this, it takes no path. A path can set its own."
        />
        <Amount
          at={["settings", "check_below"]}
          label="Ask first below"
          usual={0.8}
          about="From 0 to 1. When it is less sure than this, the agent asks before a move that can't be undone. 0 is never."
        />
        <ModelForm at={["models", "decision"]} job="decision" label="Decision model" usual={USUAL} />
      </Section>
      <Section title="Replying">
        <ModelForm at={["models", "reply"]} job="reply" label="Reply model" usual={USUAL} />
      </Section>
      <Section title="Listening and speaking">
        <ModelForm at={["models", "listen"]} job="speech" label="Listening model" usual={USUAL} />
        <List
          at={["key_terms"]}
          label="Words to listen for"
          rows={2}
          about="Names and rare words that callers say, one on each line, the most important first."
        />
        {[...voiced].map((language) => (
          <Voice key={language} language={language} />
        ))}
      </Section>
    </>
  );
}
