// The inbox, and one chat's page. Both are updated in place, and what anyone wrote is only ever text.
const $ = (selector) => document.querySelector(selector);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("x");
const problem = $("#inbox-problem");
const chat = $("#chat");
let busy = false;

async function post(url, fields = {}) {
  problem.textContent = "";
  try {
    const headers = { "X-CSRFToken": $("[name=csrfmiddlewaretoken]").value };
    const sent = await fetch(url, { method: "POST", headers, body: new URLSearchParams(fields) });
    const answer = await sent.json();
    if (sent.ok) return answer;
    problem.textContent = answer.message;
    return false;
  } catch {
    problem.textContent = "The server didn't answer. Try again, or reload the page.";
  }
}

function showList(list, chats) {
  list.closest("section").hidden = !chats.length && list.id !== "waiting";
  for (const row of [...list.children]) if (!chats.some(({ id }) => id === row.dataset.id)) row.remove();
  for (const one of chats) {
    let row = list.querySelector(`[data-id="${one.id}"]`);
    if (!row) row = list.appendChild($("#inbox-row").content.firstElementChild.cloneNode(true));
    Object.assign(row.dataset, { id: one.id, url: one.url, since: one.since });
    row.querySelector("a").href = one.url;
    row.querySelector(".cp-warn").hidden = !(list.id === "mine" && one.unanswered);
    if (list.id !== "waiting") row.querySelector("button")?.remove();
    for (const slot of row.querySelectorAll("[data-shows]")) slot.textContent = one[slot.dataset.shows];
  }
}

function showInbox(inbox) {
  for (const name of ["waiting", "mine", "others"]) showList($(`#${name}`), inbox[name]);
  const others = `${inbox.colleagues || "No"} ${inbox.colleagues > 1 ? "colleagues are" : "colleague is"} available.`;
  $("#inbox-status").textContent = `${$("#available") ? (inbox.available ? "You are available. " : "You are away. ") : ""}${others}`;
  $("#waiting-count").textContent = inbox.count ? `${inbox.count} waiting` : "No chats are waiting";
  if ($("#available")) Object.assign($("#available"), { checked: inbox.available, disabled: false });
  tick();
}

function showChat({ place, words, lines, brief, answers, steps, step }) {
  const list = $("#lines");
  const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 60;
  lines.forEach((line, index) => {
    const item = list.children[index] ?? list.appendChild(element("li"));
    item.className = line.kind;
    item.dataset.name = line.name || { agent: "Agent", caller: "Customer" }[line.kind] || "";
    if (item.textContent !== line.text) Object.assign(item, { textContent: line.text, dir: "auto" });
  });
  $("#inbox-status").textContent = words;
  $("#brief").hidden = !brief;
  $("#brief p").textContent = brief;
  $("#answers").replaceChildren(...answers.flatMap(([name, value]) => [element("dt", { textContent: name }), element("dd", { textContent: value })]));
  for (const part of chat.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(place);
  if (place === "mine" && chat.dataset.place !== place) {
    const option = ([value, title, lack]) =>
      element("option", { value, text: lack ? `${title} (needs ${lack})` : title, disabled: Boolean(lack), selected: value === step });
    $("#step")?.replaceChildren(new Option("Choose a step", ""), ...steps.map(option));
    $("#text")?.focus({ preventScroll: true });
  }
  chat.dataset.place = place;
  if (atEnd) list.scrollTop = list.scrollHeight;
}

function tick() {
  for (const row of document.querySelectorAll("[data-since]")) {
    const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(row.dataset.since)) / 1000));
    row.querySelector("time").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
}

addEventListener("inbox", ({ detail }) => (chat ? detail.chat && showChat(detail.chat) : showInbox(detail)));
addEventListener("inbox-lost", ({ detail: code }) => {
  if (code === 4403) location.reload();
  else $("#inbox-status").textContent = "The connection was lost, so this is out of date. Trying again…";
});
setInterval(tick, 1000);

$("#available")?.addEventListener("change", async ({ target }) => {
  const wanted = target.checked;
  if (wanted) window.Notification?.requestPermission();
  if (!(await post("available/", { available: wanted ? "on" : "" }))) target.checked = !wanted;
});

$(".inbox").addEventListener("click", async ({ target, detail: clicks }) => {
  const button = target.closest("button[data-does]");
  // After the first click of two, another chat's button may have slid under the pointer.
  if (!button || busy || clicks > 1 || (button.dataset.ask && !confirm(button.dataset.ask))) return;
  if (button.dataset.does === "hand-back" && !$("#step").reportValidity()) return;
  busy = true;
  const done = await post(`${button.closest("[data-url]")?.dataset.url ?? ""}${button.dataset.does}/`, { step: $("#step")?.value ?? "" });
  if (done && !chat) location.assign(done.url);
  busy = false;
});

// One after another, so that they keep their order. A message whose answer was lost keeps its id.
let sending = Promise.resolve();
let unsure = {};
$("#write")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = $("#text").value.trim();
  if (!text) return;
  const id = unsure.text === text ? unsure.id : newId();
  $("#text").value = "";
  sending = sending.then(async () => {
    const sent = await post("write/", { text, id });
    unsure = sent === undefined ? { text, id } : {};
    if (!sent) $("#text").value = `${text}\n${$("#text").value}`.trim();
  });
});
// What is half typed outlasts a reload, in this tab alone.
if ($("#text")) {
  const place = `callpath.reply.${chat.dataset.id}`;
  $("#text").value ||= sessionStorage.getItem(place) ?? "";
  // Until its socket has answered, the page doesn't know whose the chat is.
  const isMine = () => (chat.dataset.place || "mine") === "mine";
  addEventListener("pagehide", () => sessionStorage.setItem(place, isMine() ? $("#text").value : ""));
}
$("#text")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("#write").requestSubmit();
});
