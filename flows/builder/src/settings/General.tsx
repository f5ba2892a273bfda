import { useState } from "react";
import { Button, IconButton } from "../controls/buttons";
import { Box, Choice, Text } from "../controls/inputs";
import { Section } from "../controls/layout";
import { SpokenText } from "../controls/SpokenText";
import { put, useEditor, useFlow } from "../editor/store";
import { languageName, languagesOf } from "../flow/queries";

const COMMON = "en hi es ar bn de fr gu id it ja kn ko ml mr nl pa pl pt ru sw ta te th tr uk ur vi zh".split(
  " ",
);

function Languages() {
  const languages = languagesOf(useFlow());
  const [typed, setTyped] = useState("");
  const named = COMMON.find((code) => languageName(code).toLowerCase() === typed.trim().toLowerCase());
  const code = named ?? typed.trim();
  const canAdd = /^[a-z]{2,3}(-\w{2,8}){0,2}$/.test(code) && !languages.includes(code);
  const without = (gone: string) => languages.filter((each) => each !== gone);
  function add() {
    put(["languages"], [...languages, code]);
    setTyped("");
  }
  return (
    <Section title="Languages">
      {languages.map((each, index) => (
        <div key={each} className="cv-line">
          <span>
            {languageName(each)} <small>{index ? each : `${each} · calls start in it`}</small>
          </span>
          {index > 0 && (
            <Button label="Start in it" onClick={() => put(["languages"], [each, ...without(each)])} />
          )}
          {languages.length > 1 && (
            <IconButton
              icon="delete"
              label={`Remove ${languageName(each)}`}
              onClick={() => put(["languages"], without(each))}
            />
          )}
        </div>
      ))}
      <div className="cv-line is-entry" data-own-undo>
        <Box
          label="Another language"
          placeholder="Choose one, or type a code such as pt-BR"
          value={typed}
          onChange={setTyped}
          suggest={() => COMMON.filter((each) => !languages.includes(each)).map(languageName)}
        />
        <Button label="Add language" disabled={!canAdd} onClick={add} />
      </div>
    </Section>
  );
}

export function General() {
  return (
    <>
      <Section title="The agent">
        <Text at={["name"]} label="Name" maxLength={200} />
        <Text
          at={["slug"]}
          label="Slug"
          maxLength={64}
          placeholder={useEditor((now) => now.page.slug)}
          about="What files and other agents know this one by: small letters, digits and dashes. An agent that runs this one as a part must choose it again after a change."
        />
        <SpokenText
          at={["welcome"]}
          label="Welcome"
          placeholder="Hi {first_name}, do you have a minute?"
          about="Said as soon as the call connects. Type { to put in a detail of the call."
        />
        <Choice
          at={["opening"]}
          label="After the welcome"
          usual="wait"
          choices={[
            ["wait", "Wait for the caller to speak"],
            ["speak", "Go straight into the first step"],
          ]}
        />
        <Text
          at={["briefing"]}
          label="Briefing"
          rows={4}
          variables
          about="Who the agent is, and what holds on every step. The AI reads it before each reply."
        />
      </Section>
      <Languages />
    </>
  );
}
