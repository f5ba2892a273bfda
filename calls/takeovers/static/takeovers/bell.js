// On every page: tells staff who are available of a chat that waits. The inbox's pages draw what it hears.
const bell = document.getElementById("inbox-bell");
const tabs = new BroadcastChannel("callpath-inbox");
const title = document.title;
let socket, known;
document.body.append(bell); // Some pages hide the header that it came in.

function chime() {
  const sound = new AudioContext();
  const tone = new OscillatorNode(sound, { frequency: 880 });
  tone.connect(new GainNode(sound, { gain: 0.08 })).connect(sound.destination);
  tone.start();
  tone.stop(0.18);
  setTimeout(() => sound.close(), 1000);
}

function show(inbox) {
  const waiting = inbox.available ? inbox.waiting : [];
  const unanswered = inbox.mine.filter((chat) => chat.unanswered);
  const elsewhere = [...waiting, ...unanswered].filter((chat) => chat.url !== location.pathname);
  const count = elsewhere.length;
  bell.hidden = !count || location.pathname === bell.dataset.inbox;
  bell.href = count === 1 ? elsewhere[0].url : bell.dataset.inbox;
  bell.textContent = count === 1 ? `A chat waits for ${unanswered.includes(elsewhere[0]) ? "your answer" : "a person"}` : `${count} chats wait`;
  document.title = count ? `(${count}) ${title}` : title;
  const news = waiting.find((chat) => known && !known.has(chat.id));
  known = new Set(waiting.map((chat) => chat.id));
  if (news && navigator.userActivation?.hasBeenActive) chime();
  if (news && document.hidden && window.Notification?.permission === "granted") {
    new Notification("A chat waits for a person", { tag: news.id }).onclick = () => open(news.url);
  }
  if (inbox.available || inbox.mine.length) tabs.postMessage("on duty");
  dispatchEvent(new CustomEvent("inbox", { detail: inbox }));
}

function connect() {
  const query = new URLSearchParams({ token: bell.dataset.token, chat: document.getElementById("chat")?.dataset.id ?? "" });
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/inbox/?${query}`);
  socket.onmessage = ({ data }) => show(JSON.parse(data));
  socket.onclose = ({ code }) => {
    bell.hidden = true;
    dispatchEvent(new CustomEvent("inbox-lost", { detail: code }));
    if (code !== 4403) setTimeout(connect, 2000);
  };
}

tabs.onmessage = () => socket || connect();
if ("wanted" in bell.dataset) connect();
