import { Amount, Flag, Select, Text } from "../controls/inputs";
import { Pair, Section } from "../controls/layout";
import { SpokenText } from "../controls/SpokenText";
import { put, useValue } from "../editor/store";
import { countries } from "../flow/vocabulary";

const at = (...keys: string[]) => ["settings", ...keys];

function Voicemail() {
  const voicemail = useValue(at("voicemail")) ?? "off";
  const chosen = typeof voicemail === "string" ? voicemail : "line";
  return (
    <>
      <Select
        label="When voicemail answers"
        value={chosen}
        choices={[
          ["off", "Don't listen for it"],
          ["hang_up", "Hang up"],
          ["line", "Leave a message"],
        ]}
        onChange={(next) =>
          put(at("voicemail"), next === "line" ? { line: "" } : next === "off" ? undefined : next)
        }
      />
      {chosen === "line" && <SpokenText at={at("voicemail", "line")} label="The message" required />}
    </>
  );
}

export const OnTheCall = () => (
  <>
    <Section title="Interruptions">
      <Pair>
        <Amount
          at={at("words_to_interrupt")}
          label="Words to interrupt"
          usual={2}
          about="At 0, the caller can't cut in."
        />
        <Amount at={at("welcome_pause")} label="Pause before the welcome" usual={0} about="In seconds." />
      </Pair>
      <Flag at={at("ignore_caller_during_welcome")} label="Ignore the caller until the welcome is over" />
      <Flag
        at={at("talk_over_closing")}
        label="Let the caller talk over a closing step"
        about="The step speaks once more, then hangs up."
      />
    </Section>
    <Section title="Silence and ending">
      <Pair>
        <Amount
          at={at("still_there_after")}
          label="Ask “still there?” after"
          usual={8}
          about="Seconds, on Ask, Confirm and Keypad."
        />
        <Amount
          at={at("hang_up_after_silence")}
          label="Hang up after silence"
          usual={30}
          about="Seconds, on other steps. 0 is never."
        />
      </Pair>
      <Pair>
        <Amount at={at("max_seconds")} label="Longest call" usual={600} about="In seconds." />
        <Amount at={at("max_turns")} label="Most turns" usual={200} about="Of the caller's. 0 is no limit." />
      </Pair>
      <Flag at={at("hang_up_when_done")} label="Let the AI hang up when the conversation is over" />
      <Voicemail />
    </Section>
    <Section title="Place and recording">
      <Text
        at={at("timezone")}
        label="Time zone"
        placeholder="The server's"
        suggest={() => Intl.supportedValuesOf("timeZone")}
        about="For dates and times, unless a call is sent its own."
      />
      <Select
        label="Country of phone numbers"
        value={useValue<string>(at("region"))?.trim().toUpperCase() ?? ""}
        choices={[
          ["", "That of the call's numbers"],
          ...countries().sort(([, a], [, b]) => a.localeCompare(b)),
        ]}
        onChange={(code) => put(at("region"), code || undefined)}
        about="For a number that a caller gives with no country code."
      />
      <Flag at={at("record")} label="Record calls" />
    </Section>
  </>
);
