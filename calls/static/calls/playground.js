// The playground. The socket carries sound and news; the timeline is rendered by the server, as on the call page.
import { oneAtATime, pause, update } from "./live.js";

const part = (name) => document.getElementById(`trial-${name}`);
const { calls, csrf, noVoice } = document.getElementById("trial").dataset;
const [log, writing, message] = [part("log"), part("writing"), part("say").elements.text];
const timeline = document.getElementById("timeline");

const UNREACHABLE = "The server can't be reached.";
const RECONNECTING = "The connection was lost. Reconnecting…";

let trial = null; // the call on show: its state from the server, its `line`, its `queue`, and how much the parent was `told`
let starting = null; // a start that is on its way

const isLive = () => trial !== null && trial.status !== "ended";

async function ask(url, body) {
  const options = body && { method: "POST", body: new URLSearchParams(body), headers: { "X-CSRFToken": csrf } };
  const response = await fetch(url, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const lasting = response.redirected || response.status < 500;
  const answer = await response.json().catch(() => ({
    error: lasting ? "This is no longer open to you. Reload the page." : "The server couldn't answer.",
  }));
  if (answer.fields) part("fields").innerHTML = answer.fields;
  if (answer.error && answer.fields) {
    part("data-panel").open = true;
    part("fields").querySelector("[aria-invalid]")?.focus();
  }
  if (answer.error) throw Object.assign(new Error(answer.error), { lasting });
  return answer;
}

const tell = (call, action, body = {}) => ask(`${calls}${call.id}/${action}/`, body);

/** Words and keys go one after another, so that they keep their order. */
function inTurn(call, action, body) {
  const sent = call.queue.then(() => tell(call, action, body));
  call.queue = sent.then(refresh).catch(() => {});
  return sent;
}

function notify(text = "", tone = "") {
  Object.assign(part("notice"), { textContent: text, hidden: !text, className: `cp-note ${tone}` });
}

const complain = (error) => notify(error.message, "cp-bad");

function keepingToTheEnd(change) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 80;
  change();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

function show(state) {
  Object.assign(trial, state);
  const byVoice = isLive() && trial.channel === "web";
  keepingToTheEnd(() => {
    update(state.html);
    for (const line of [...writing.children]) {
      if (!isLive() || timeline.querySelector(`[data-number="${line.dataset.number}"]`)) line.remove();
    }
    part("intro").hidden = true;
    part("chat").textContent = trial.channel === "chat" ? "Start again" : "Start chat";
    part("chat").classList.toggle("cp-primary", !isLive());
    part("end").hidden = !isLive();
    part("call").hidden = part("say").hidden = byVoice;
    part("mute").hidden = part("voice").hidden = !(byVoice && trial.line);
    showMicrophone();
    for (const button of document.querySelectorAll("[data-needs-call]")) button.disabled = !isLive();
    message.placeholder = isLive() ? "Say what a caller would" : "The call has ended. Start again to go on.";
    for (const control of part("say").elements) control.disabled = !isLive();
  });
  tellParent();
}

function showMicrophone() {
  const advice = trial.muted ? "You are muted." : "Talk to the agent. Each line shows once it has been said.";
  part("voice").textContent = trial.status === "queued" ? "Connecting…" : advice;
  part("mute").textContent = trial.muted ? "Unmute" : "Mute";
}

/** One message when a call starts, and one for each decision, in order. */
function tellParent() {
  if (parent === window) return;
  const post = (step, decision) => parent.postMessage({ type: "callpath.playground", step, decision }, location.origin);
  if (trial.told === undefined) post(trial.decisions[0]?.from ?? trial.step, null);
  for (const decision of trial.decisions.slice(trial.told ?? 0)) post(decision.to ?? decision.from, decision);
  trial.told = trial.decisions.length;
}

const refresh = oneAtATime(async () => {
  const call = trial;
  const state = await ask(`${calls}${call.id}/`);
  if (call === trial) show(state);
});

function showWriting({ id, text }) {
  if (timeline.querySelector(`[data-number="${id}"]`)) return;
  keepingToTheEnd(() => {
    if (writing.lastElementChild?.dataset.number !== String(id)) {
      writing.replaceChildren(part("line").content.cloneNode(true));
      writing.lastElementChild.dataset.number = id;
    }
    writing.querySelector(".said-text").append(text);
  });
}

/** Resolves once a new chat has had its say. */
function listen(call) {
  const line = (call.line = Callpath.connect(call.socket));
  const on = (name, listener) => line.on(name, (detail) => call === trial && listener(detail));
  let opened = false;
  let problem = "";
  line.mute(Boolean(call.muted));
  on("writing", showWriting);
  on("reconnecting", () => notify(RECONNECTING, "cp-warn"));
  on("error", (error) => complain({ message: (problem = error.message) }));
  return new Promise((resolve) => {
    on("status", ({ status }) => {
      if ([UNREACHABLE, RECONNECTING].includes(part("notice").textContent)) notify();
      if (!opened) resolve(status === "queued" && tell(call, "connect").catch(complain));
      opened = true;
      refresh().catch(() => {});
    });
    on("ended", async ({ outcome }) => {
      resolve();
      if (outcome) return;
      if (opened || call.channel === "chat") return reconnect(call);
      // The microphone never opened, so nobody will come to this call.
      await tell(call, "end").then(refresh).catch(() => {});
      notify(problem, "cp-bad");
    });
  });
}

async function reconnect(call) {
  notify(RECONNECTING, "cp-warn");
  while (call === trial) {
    try {
      await refresh();
    } catch (error) {
      if (error.lasting) return complain(error);
      await pause(2000);
      continue;
    }
    if (call !== trial) return;
    notify();
    if (isLive()) listen(call);
    return;
  }
}

function open(state) {
  trial = { queue: Promise.resolve() };
  timeline.replaceChildren();
  writing.replaceChildren();
  show(state);
  const url = new URL(location);
  url.searchParams.set("call", state.id);
  url.searchParams.delete("route");
  history.replaceState(null, "", url);
}

function hangUp(call) {
  if (call.channel === "web") call.line?.end(); // lets go of the microphone at once
  return tell(call, "end");
}

const start = (channel) => (starting ??= begin(channel).finally(() => (starting = null)));

async function begin(channel) {
  if (channel === "web" && noVoice) return notify(noVoice, "cp-warn");
  try {
    const state = await ask(calls, [...new FormData(part("data")), ["channel", channel]]);
    if (isLive()) hangUp(trial).catch(() => {});
    notify();
    if (part("data-panel").name) part("data-panel").open = false;
    open(state);
  } catch (error) {
    return complain(error);
  }
  message.focus();
  trial.queue = listen(trial);
}

function onSubmit(name, handle) {
  part(name).onsubmit = (event) => {
    event.preventDefault();
    handle(event.target).catch(complain);
  };
}

onSubmit("data", () => start("chat"));
onSubmit("event", async (form) => notify((await tell(trial, "event", new FormData(form))).message));
onSubmit("say", async () => {
  const text = message.value;
  if (!text.trim()) return;
  message.value = "";
  await (trial ? starting : start("chat"));
  if (!isLive()) {
    message.value ||= text;
    return;
  }
  notify();
  log.scrollTop = log.scrollHeight;
  await inTurn(trial, "say", { text }).catch((error) => {
    message.value ||= text;
    throw error;
  });
});
part("chat").onclick = () => start("chat");
part("call").onclick = () => start("web");
part("end").onclick = () => hangUp(trial).then(refresh).catch(complain);
part("mute").onclick = () => {
  trial.line.mute((trial.muted = !trial.muted));
  showMicrophone();
};
part("keys").onclick = ({ target }) => {
  if (!target.matches("button")) return;
  const key = target.textContent;
  const shown = part("notice").textContent;
  notify((shown.startsWith("Pressed") ? shown : "Pressed ") + key);
  if (trial.line?.isVoice) trial.line.press(key);
  else inTurn(trial, "press", { key }).catch(complain);
};

const asked = new URLSearchParams(location.search);
const earlier = asked.get("call");
if (asked.has("route")) {
  ask(calls, { route: asked.get("route") })
    .then((state) => {
      open(state);
      notify(state.notice, "cp-warn");
      log.scrollTop = log.scrollHeight;
    })
    .catch(complain);
} else if (/^[0-9a-f-]{36}$/.test(earlier)) {
  ask(`${calls}${earlier}/`)
    .then((state) => {
      open(state);
      if (isLive() && state.channel === "chat") trial.queue = listen(trial);
    })
    .catch(() => notify("That call can't be opened here. Start a new one."));
}
