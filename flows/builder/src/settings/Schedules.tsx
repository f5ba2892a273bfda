import { useId, useState } from "react";
import { AddButton, Button } from "../controls/buttons";
import { List, Name, Text } from "../controls/inputs";
import { Folded, Group, Pair, Section } from "../controls/layout";
import { TextBox } from "../controls/TextBox";
import { editAndTell, put, type, useFlow } from "../editor/store";
import { commaList, unused } from "../flow/json";
import type { At, Schedule } from "../flow/types";
import { asValueName, renameSchedule } from "../flow/valueEdits";
import { WEEKDAYS } from "../flow/variables";
import { countries } from "../flow/vocabulary";

const capital = (day: string) => day.replace(/^./, (first) => first.toUpperCase());

function Hours({ hours = {}, at }: Pick<Schedule, "hours"> & { at: At }) {
  const id = useId();
  // A file may write a day in any case.
  const keyOf = (day: string) => Object.keys(hours).find((key) => key.trim().toLowerCase() === day) ?? day;
  function change(day: string, text: string) {
    const days = Object.entries({ ...hours, [keyOf(day)]: commaList(text) });
    type(at, Object.fromEntries(days.filter(([, ranges]) => ranges?.length)));
  }
  return (
    <Group label="Hours" about="On the 24-hour clock. For a break, write 09:00-12:00, 13:00-17:00.">
      {WEEKDAYS.map((day) => (
        <div key={day} className="cv-day">
          <label htmlFor={id + day}>{capital(day)}</label>
          <TextBox
            id={id + day}
            placeholder="Closed"
            value={[hours[keyOf(day)] ?? []].flat().join(", ")}
            onChange={(text) => change(day, text)}
          />
        </div>
      ))}
    </Group>
  );
}

function summary({ hours = {}, holidays }: Schedule): string {
  const days = Object.keys(hours).map((day) => capital(day).slice(0, 3));
  return days.length ? days.join(", ") + (holidays ? `, but not on ${holidays} holidays` : "") : "Never open";
}

export function Schedules() {
  const schedules = useFlow().schedules ?? {};
  const names = Object.keys(schedules);
  const [added, setAdded] = useState(names.length === 1 ? 0 : -1);
  function add() {
    const hours = Object.fromEntries(WEEKDAYS.slice(0, 5).map((day) => [day, ["09:00-17:00"]]));
    put(["schedules", unused("office", names)], { hours });
    setAdded(names.length);
  }
  return (
    <>
      <Section title="Opening hours" action={<AddButton label="Add hours" onClick={add} />}>
        <p className="cp-quiet">
          A rule can test _schedule.{names[0] ?? "office"}.open, and a line can say when that next is. Under
          Requests, hours can limit when a person is offered.
        </p>
      </Section>
      {Object.entries(schedules).map(([name, schedule], index) => {
        const at = ["schedules", name];
        return (
          <Folded key={index} title={name} summary={summary(schedule)} open={index === added}>
            <Pair>
              <Name
                label="Name"
                value={name}
                tidy={asValueName}
                free={(text) => unused(text, names, 64)}
                onRename={(next) => editAndTell((flow) => renameSchedule(flow, name, next))}
              />
              <Text
                at={[...at, "timezone"]}
                label="Time zone"
                placeholder="The agent's"
                suggest={() => Intl.supportedValuesOf("timeZone")}
              />
            </Pair>
            <Hours hours={schedule.hours} at={[...at, "hours"]} />
            <Pair>
              <Text
                at={[...at, "holidays"]}
                label="Closed on the holidays of"
                placeholder="Nowhere"
                suggest={countries}
                about="A country, or a part of one, such as US-CA."
              />
              <List at={[...at, "closed"]} label="Also closed on" placeholder="2027-12-24, 2027-12-31" />
            </Pair>
            <Button
              icon="delete"
              className="cp-danger"
              label="Delete these hours"
              onClick={() => put(at, undefined)}
            />
          </Folded>
        );
      })}
    </>
  );
}
