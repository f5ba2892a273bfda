// The live board. Cards are updated in place, so that what staff are typing survives; callers' words are only ever text.
import { listen } from "../takeovers/listen.js";

const board = document.getElementById("board");
const status = document.getElementById("board-status");
const blank = document.getElementById("board-card").content.firstElementChild;
const cards = new Map();
const LINGER_MS = 8000;

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function add(call) {
  const card = blank.cloneNode(true);
  card.dataset.call = call.id;
  card.querySelector("a").href = call.url;
  for (const part of card.querySelectorAll(`[data-for=${call.is_chat ? "voice" : "chat"}]`)) part.remove();
  card.querySelector("[data-opens]")?.setAttribute("href", `../inbox/${call.id}/`);
  card.querySelector("[data-listen]")?.addEventListener("click", ({ target, detail: clicks }) => {
    const url = location.origin.replace("http", "ws") + board.dataset.socket.replace("live", `calls/${call.id}/listen`);
    if (clicks < 2) listen(target, url, (words) => (card.querySelector("output").textContent = words));
  });
  const events = card.querySelector("datalist");
  if (events) {
    events.id = `events-${call.id}`;
    events.append(...call.events.map((value) => element("option", { value })));
    card.querySelector("[name=event]").setAttribute("list", events.id);
  }
  cards.set(call.id, card);
  board.append(card);
  return card;
}

function show({ count, calls }) {
  const part = count > calls.length ? `; showing the ${calls.length} with most doubts, then the newest` : "";
  status.textContent = count ? `${count} under way${part}` : "No calls are under way. They appear here as they begin.";
  for (const call of calls) {
    const card = cards.get(call.id) ?? add(call);
    card.dataset.since = call.since;
    card.classList.toggle("board-doubtful", Boolean(call.doubts));
    for (const slot of card.querySelectorAll("[data-shows]")) slot.textContent = call[slot.dataset.shows];
    const lines = card.querySelector("ol");
    lines.replaceChildren(...call.lines.map((line) => element("li", { className: line.speaker, textContent: line.text })));
    lines.scrollTop = lines.scrollHeight;
  }
  for (const [id, card] of cards) {
    if (calls.some((call) => call.id === id)) continue;
    // It lingers, so that another call's End button doesn't slide under the pointer.
    cards.delete(id);
    card.inert = true;
    setTimeout(function remove() {
      if (board.querySelector(":is(button, summary):hover")) setTimeout(remove, 1000);
      else card.remove();
    }, LINGER_MS);
  }
  tick();
}

function tick() {
  for (const card of cards.values()) {
    const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(card.dataset.since)) / 1000));
    card.querySelector("time").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
}

function connect() {
  const socket = new WebSocket(location.origin.replace("http", "ws") + board.dataset.socket);
  socket.onmessage = (message) => show(JSON.parse(message.data));
  socket.onclose = ({ code }) => {
    if (code === 4403) return location.reload();
    status.textContent = "The connection was lost, so this is out of date. Trying again…";
    setTimeout(connect, 2000);
  };
}

board.addEventListener("submit", async (submitted) => {
  submitted.preventDefault();
  const { target: form, submitter: button } = submitted;
  if (button.dataset.ask && !confirm(button.dataset.ask)) return;
  const card = form.closest("[data-call]");
  const answer = card.querySelector("output");
  button.disabled = true;
  try {
    const sent = await fetch(`${card.dataset.call}/${button.value}/`, { method: "POST", body: new FormData(form) });
    const { message, url } = sent.headers.has("Idempotent-Replayed") ? { message: "That had been sent already." } : await sent.json();
    answer.textContent = message;
    if (url) location.assign(url);
    // The page is never drawn afresh, and the same event may rightly be sent again.
    form.elements._page.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
  } catch {
    answer.textContent = "The server didn't take that. Reload the page, and try again.";
  }
  button.disabled = false;
});

setInterval(tick, 1000);
connect();
