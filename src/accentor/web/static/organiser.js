import {action, download, heading, make, request, say, secret, show} from "./page.js";

const token = secret();
const call = (path, body) =>
  request(`/organiser/${path}`, body, {Authorization: `Bearer ${token}`});
const button = (text, work, className = "plain") =>
  make("button", {type: "button", className, onclick: action(work)}, text);
const blobUrl = async path => URL.createObjectURL(await (await call(path)).blob());
const clock = seconds => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const readOverview = async () => (await call("overview")).json();

function table(columns, rows) {
  const row = (tag, cells) => make("tr", {}, cells.map(cell => make(tag, {}, cell)));
  return make("div", {className: "scroll"},
    make("table", {}, row("th", columns), rows.map(cells => row("td", cells))));
}

const save = async (path, name) => download(await (await call(path)).blob(), name);

async function overview() {
  const study = await readOverview();
  const links = study.listeners.map(each => [each.number, each.answered, location.origin + each.link]);
  show(study.title,
    heading("Organiser"),
    make("p", {}, `Open to listeners: ${study.counts.open ?? 0}. Held for review: ${study.held.length}.`),
    study.held.length > 0 && button("Review, worst first", () => review(study), ""),
    button("Export every answer", () => save("export", "answers.csv")),
    button("Export by recording", () => save("export?by_recording=true", "recordings.csv")),
    study.failed.length > 0 && [make("h2", {}, "Not converted"), table(["recording", "cause"], study.failed)],
    make("h2", {}, "One link for each listener"),
    table(["listener", "answers", "link"], links),
    button("Add a link", async () => { await call("listeners", {}); await overview(); }));
}

async function review(study) {
  const [code, ...later] = study.held;
  if (!code) return overview();
  const held = await (await call(`held/${code}`)).json();
  const audio = make("audio", {});
  let wanted;
  async function play(number) {
    wanted = number;
    const url = await blobUrl(`held/${code}/snippets/${number}`);
    if (wanted !== number) return URL.revokeObjectURL(url);
    URL.revokeObjectURL(audio.src);
    audio.src = url;
    await audio.play().catch(() => {});  // the next snippet may interrupt it
  }
  const release = button("Release to raters", async () => {
    say("Speaking it for the raters. A long recording takes a minute.");
    await call(`held/${code}/release`, Object.fromEntries(inputs.map((input, n) => [n, input.value])));
    await review({...study, held: later});
  }, "");
  const inputs = held.snippets.map((snippet, number) => make("input", {
    type: "text",
    value: snippet.words.map(([text]) => text).join(" "),
    ariaLabel: `Words at ${clock(snippet.start)}`,
    onfocus: action(() => play(number)),
    onkeydown: event => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      if (event.shiftKey) action(() => play(number))();
      else (inputs[number + 1] ?? release).focus();
    },
  }));
  const cards = held.snippets.map((snippet, number) => make("div", {className: "card"},
    button(`Play ${clock(snippet.start)}`, () => play(number)),
    snippet.words.flatMap(([text, uncertain]) => [uncertain ? make("ins", {}, text) : text, " "]),
    !snippet.words.length && make("i", {}, "No words were made out here."),
    inputs[number]));
  show(study.title,
    heading(`${held.recording} (${study.held.length} left)`),
    make("p", {className: "quiet"}, "Type what was said, mistakes included. Words in [brackets] are ",
      "blanked. Enter plays the next snippet; Shift+Enter plays this one again."),
    audio, cards,
    make("details", {}, make("summary", {}, "The whole text"), held.text),
    release,
    button("Skip", () => review({...study, held: later})),
    button("Back", overview));
  inputs[0].focus();
}

action(overview)();
