import {action, download, element, request, say, secret} from "./page.js";
import {Preview} from "./preview.js";
import {chooseFile, recordButton} from "./recorder.js";
import {correctedText, showResult, silence} from "./words.js";

const order = element("order"), token = secret();
let recording, result, voiceFile, running;

const bytes = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
const wav = text => new Blob([bytes(text)], {type: "audio/wav"});

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
    const parts = chunk.value.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop();
    yield* parts.map(line => JSON.parse(line));
  }
}

// Resolves to the last event, or to nothing if a newer job or the user has cancelled it.
async function work(path, form, onSentence) {
  running?.abort();
  const own = running = new AbortController(), bar = document.querySelector("progress");
  form.set("reply", "stream");
  say("");
  bar.removeAttribute("value");
  element("working").hidden = false;
  try {
    const response = await request(path, form, {Authorization: `Bearer ${token}`}, own.signal);
    for await (const event of lines(response)) {
      if (event.detail) throw new Error(event.detail);
      if (event.file) return event;
      if (event.sentence) await onSentence(bytes(event.sentence));
      else bar.value = event.progress;
    }
    throw new Error("The studio stopped before it was done. Please try again.");
  } catch (error) {
    if (!own.signal.aborted) throw error;
  } finally {
    if (running === own) element("working").hidden = true;
  }
}

async function convert(file, text) {
  const form = new FormData(order), preview = new Preview();
  form.set("audio", file);
  if (text !== undefined) form.set("text", text);
  if (voiceFile && form.get("voice") === "keep") form.set("voice_file", voiceFile);
  silence();
  try {
    const done = await work("/api/convert", form, sentence => preview.add(sentence));
    if (!done) return;
    [recording, result] = [file, wav(done.file)];
    await showResult(done.words, wav(done.original), result, () => preview.stop());
    if (done.needs_review) say("Some of this was hard to make out. Please check the words.");
  } finally {
    preview.stop();
  }
}

async function enroll(file) {
  if (!file.name.toLowerCase().endsWith(".voice")) {
    const form = new FormData();
    form.set("audio", file);
    const done = await work("/api/enroll", form);
    if (!done) return;
    file = new File([bytes(done.file)], "me.voice");
  }
  voiceFile = file;
  order.elements.voice.options[0].text = `Mine, from ${file.name}`;
  element("enrolled").textContent = "Your voice is ready, until you close this page.";
  element("save-voice").hidden = false;
}

// Unlike `action`, a second one may start while the first is running, and then replaces it.
const start = job => file => job(file).catch(error => say(error.message));
const onClick = (id, job) => { element(id).onclick = action(job); };

function beforeRecording() {
  running?.abort();
  silence();
}

recordButton(element("record"), beforeRecording, start(convert));
recordButton(element("record-voice"), beforeRecording, start(enroll));
onClick("choose", () => chooseFile(start(convert)));
onClick("choose-voice", () => chooseFile(start(enroll)));
onClick("cancel", () => running.abort());
onClick("again", () => convert(recording, correctedText()));
onClick("download", () => download(result, "accentor.wav"));
onClick("save-voice", () => download(voiceFile, "me.voice"));
element("spelling").onkeydown = event => { if (event.key === "Enter") element("again").click(); };
order.onsubmit = document.ondragover = event => event.preventDefault();
document.ondrop = event => {
  event.preventDefault();
  const [file] = event.dataTransfer.files;
  if (file) start(convert)(file);
};
