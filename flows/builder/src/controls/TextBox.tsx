import { type ChangeEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { beyondTheFlow, state, useEditor } from "../editor/store";
import { knownValues, SENT } from "../flow/variables";
import { FUNCTIONS } from "../flow/vocabulary";
import { useOptions } from "./Options";

type Box = HTMLInputElement & HTMLTextAreaElement;

export type TextBoxProps = {
  id?: string;
  "aria-label"?: string;
  value: string;
  onChange: (text: string) => void;
  rows?: number;
  placeholder?: string;
  maxLength?: number;
  inputMode?: "decimal";
  /** Typing { offers the call's variables. */
  variables?: boolean;
  /** Typing any name offers the variables and functions that an expression can use. */
  expression?: boolean;
  /** Whole values to offer, each with a word about it. */
  suggest?: () => Iterable<string | [string, string]>;
};

const OPEN_VARIABLE = /\{([\p{L}\p{M}\p{N}_.]*)$/u;
const OPEN_NAME = /(?<![\p{L}\p{M}\p{N}_.'"])(?!\d)[\p{L}\p{M}\p{N}_.]+$|^$/u;

export function TextBox({ value, onChange, rows, variables, expression, suggest, ...rest }: TextBoxProps) {
  const box = useRef<Box>(null);
  const flow = useEditor((now) => now.flow);
  // The flow may hold a tidied form of the text ("1." as 1), so what was typed shows until the flow next changes.
  const [typed, setTyped] = useState<{ text: string; flow: unknown }>();
  const [offering, setOffering] = useState<"all" | "matches" | null>(null);
  const text = typed?.flow === flow ? typed.text : value;

  function write(next: string) {
    onChange(next);
    setTyped({ text: next, flow: state().flow });
  }

  function offers() {
    const caret = box.current?.selectionStart ?? text.length;
    const begun = variables ? text.slice(0, caret).match(OPEN_VARIABLE)?.[1] : undefined;
    const matching = (all: Iterable<string | [string, string]>, part: string) =>
      [...all]
        .map((each) => (typeof each === "string" ? { label: each } : { label: each[0], about: each[1] }))
        .filter(({ label }) => label.toLowerCase().includes(part.toLowerCase()));
    const known = () => knownValues(flow, beyondTheFlow());
    const complete = (part: string, whole: string, rest: RegExp) => {
      const before = text.slice(0, caret - part.length) + whole;
      flushSync(() => write(before + text.slice(caret).replace(rest, "")));
      box.current?.setSelectionRange(before.length, before.length);
    };
    if (expression) {
      const word = text.slice(0, caret).match(OPEN_NAME)?.[0];
      const found =
        word === undefined
          ? []
          : matching([...known(), "today", ...FUNCTIONS.map((name) => `${name}(`)], word);
      if (found.some(({ label }) => label === word)) return [];
      return found.map((offer) => ({ ...offer, choose: () => complete(word ?? "", offer.label, /^[\w.]*/) }));
    }
    if (begun === undefined) {
      const found = matching(suggest?.() ?? [], offering === "all" ? "" : text);
      const isDone = offering === "matches" && found.some(({ label }) => label === text);
      return isDone ? [] : found.map((offer) => ({ ...offer, choose: () => write(offer.label) }));
    }
    const names = new Map([...known()].map(([name, about]) => [name.replace(SENT, ""), about]));
    return matching(names, begun).map((offer) => ({
      ...offer,
      choose: () => complete(begun, `${offer.label}}`, /^[\w.]*\}/),
    }));
  }

  const { list, input } = useOptions(offering ? offers() : [], () => setOffering(null));
  const props = {
    ...rest,
    ...input,
    ref: box,
    className: expression ? "cv-input cv-expression" : "cv-input",
    dir: "auto",
    autoComplete: "off",
    value: text,
    onChange(event: ChangeEvent<Box>) {
      write(event.target.value);
      setOffering("matches");
    },
    onFocus: () => text || setOffering("all"),
    onClick: () => setOffering("all"),
    onBlur() {
      setTyped(undefined);
      setOffering(null);
    },
  };
  return (
    <div className="cv-box">
      {rows ? (
        <textarea {...props} rows={rows} style={{ minHeight: `${rows * 20 + 14}px` }} />
      ) : (
        <input {...props} />
      )}
      {list}
    </div>
  );
}
