import type { Kind, When } from "./types";

const SPEAKS = ["line", "words_to_interrupt"];
const STAYS = ["repeat_after_silence", "hang_up_after_silence"];

type About = { name: string; icon: string; about: string; keys: string[]; movesOn?: true };

/** `keys` are those that the kind can have, beside the ones that every step can. */
export const KINDS: Record<Kind, About> = {
  reply: {
    name: "AI reply",
    icon: "auto_awesome",
    about: "The AI talks from your instructions, then listens",
    keys: [
      ...STAYS,
      ..."words_to_interrupt instructions samples model knowledge uses extract outcome number".split(" "),
    ],
  },
  line: {
    name: "Fixed line",
    icon: "chat_bubble",
    about: "Says your exact words, then listens",
    keys: [...SPEAKS, ...STAYS],
  },
  say: {
    name: "Say",
    icon: "campaign",
    about: "Says your exact words, and moves on",
    keys: SPEAKS,
    movesOn: true,
  },
  ask: {
    name: "Ask",
    icon: "help",
    about: "Asks one question, and keeps the answer",
    keys: [...SPEAKS, "answer", "required"],
    movesOn: true,
  },
  confirm: {
    name: "Confirm",
    icon: "task_alt",
    about: "Reads answers back, and waits for a yes",
    keys: [...SPEAKS, "reads"],
    movesOn: true,
  },
  keypad: {
    name: "Keypad",
    icon: "dialpad",
    about: "Collects digits, such as an order number",
    keys: [...SPEAKS, "save_as", "min_digits", "max_digits", "finish_key", "secret"],
    movesOn: true,
  },
  branch: {
    name: "Branch",
    icon: "call_split",
    about: "Sorts calls without saying anything",
    keys: [],
    movesOn: true,
  },
  action: {
    name: "Action",
    icon: "bolt",
    about: "Calls one of your systems, and moves on",
    keys: [...SPEAKS, "tool", "arguments", "save_as"],
    movesOn: true,
  },
  transfer: {
    name: "Transfer",
    icon: "phone_forwarded",
    about: "Hands the call to a person",
    keys: [...SPEAKS, "number"],
  },
  end: { name: "End", icon: "call_end", about: "Says goodbye, and hangs up", keys: [...SPEAKS, "outcome"] },
};

export const ALL_KINDS = Object.keys(KINDS) as Kind[];

export const WHENS: Record<When, { name: string; icon: string }> = {
  ai: { name: "AI decides", icon: "auto_awesome" },
  rule: { name: "Rule", icon: "rule" },
  always: { name: "Always", icon: "arrow_forward" },
  event: { name: "Event", icon: "notifications" },
};

export const OPS: Record<string, string> = {
  eq: "is",
  neq: "is not",
  gt: "is more than",
  gte: "is at least",
  lt: "is less than",
  lte: "is at most",
  in: "is one of",
  not_in: "is none of",
  contains: "contains",
  regex: "matches the pattern",
  exists: "has a value",
  not_exists: "is missing",
  not_empty: "is not empty",
};

export const needsValue = (op: string) => !["exists", "not_exists", "not_empty"].includes(op);
