// Plays one call at a time for the live board. The sound comes late and in stretches, so silence is skipped to catch up.
const CUSHION = 0.4;
let stop;

export function listen(button, url, say) {
  const wasOn = button.ariaPressed === "true";
  stop?.();
  if (wasOn) return;
  const sound = new AudioContext();
  const socket = Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
  let rate, until = 0;
  const end = (stop = (words = "") => {
    socket.onclose = socket.onmessage = stop = null;
    socket.close();
    sound.close();
    Object.assign(button, { ariaPressed: "false", textContent: "Listen in" });
    say(words);
  });
  Object.assign(button, { ariaPressed: "true", textContent: "Stop listening" });
  say("Listening, a few seconds behind. This is in the audit log.");
  socket.onclose = ({ code }) => end(code === 1000 ? "" : "The sound stopped. Press Listen in to try again.");
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") return ({ rate } = JSON.parse(data));
    const samples = Float32Array.from(new Int16Array(data), (value) => value / 32768);
    if (until > sound.currentTime + 2 * CUSHION && samples.every((value) => Math.abs(value) < 0.02)) return;
    const buffer = sound.createBuffer(1, samples.length, rate);
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(sound, { buffer });
    source.connect(sound.destination);
    if (until < sound.currentTime) until = sound.currentTime + CUSHION;
    source.start(until);
    until += buffer.duration;
  };
}
