import {action, heading, make, request, say, show} from "./page.js";

const base = location.pathname.replace(/\/$/, "");
const MAX_COMMENT = 2000;

async function go(path, body) {
  const state = await (await request(`${base}/${path}`, body)).json();
  show(state.title, ...steps[state.step](state));
}

function choice(name, text, choices, ends = []) {
  const options = choices.map(([value, label]) =>
    make("label", {}, make("input", {type: "radio", name, value, required: true}), label));
  const [low, high] = ends;
  return make("fieldset", {},
    make("legend", {}, text),
    (low || high) && make("div", {className: "ends quiet"},
      make("span", {}, `${choices[0][1]}: ${low}`), make("span", {}, `${choices.at(-1)[1]}: ${high}`)),
    make("div", {className: choices.length > 7 ? "choices many" : "choices"}, options));
}

function form(button, submit, ...fields) {
  const onsubmit = action(event => submit(new FormData(event.target)));
  return make("form", {onsubmit}, ...fields, make("button", {}, button));
}

function consent(state) {
  const yesOrNo = [["yes", "Yes"], ["no", "No"]];
  const submit = data => go("consent", {
    native: data.get("native") === "yes",
    familiar: data.get("familiar") === "yes",
    language: data.get("language"),
  });
  return [
    heading("Before you start"),
    make("p", {className: "typed"}, state.text),
    make("p", {}, "Please use headphones, in a quiet place."),
    form("I agree: start", submit,
      choice("native", "Is English your native language?", yesOrNo),
      make("label", {}, make("b", {}, "Your native language or languages"),
        make("input", {type: "text", name: "language", maxLength: 200})),
      choice("familiar", state.question, yesOrNo)),
  ];
}

function trial(state) {
  const unheard = new Set(state.players);
  const players = state.players.flatMap((label, index) => [
    make("b", {}, label),
    make("audio", {
      src: `${base}/clips/${state.answered}/${index}`,
      controls: true,
      controlsList: "nodownload noplaybackrate",
      ariaLabel: label,
      onended: () => unheard.delete(label),
      onerror: () => say("The sound could not be loaded. Please reload this page."),
    }),
  ]);
  async function submit(data) {
    if (unheard.size) return say(`Please listen to the end first: ${[...unheard].join(", ")}.`);
    const scores = state.questions.map((_, index) => Number(data.get(`score${index}`)));
    try {
      await go(`answers/${state.answered}`, {scores, comment: data.get("comment")});
    } catch (error) {
      if (error.status === 409) await go("state");
      throw error;
    }
  }
  const number = state.answered + 1;
  return [
    heading(state.total ? `Question ${number} of ${state.total}` : `Recording ${number}: ${state.code}`),
    state.total && make("progress", {max: state.total, value: state.answered, ariaLabel: "Progress"}),
    players,
    form("Save and continue", submit,
      state.questions.map((each, index) => choice(`score${index}`, each.text, each.choices, each.ends)),
      make("label", {className: "quiet"}, "Comment, if you like",
        make("textarea", {name: "comment", rows: 1, maxLength: MAX_COMMENT}))),
  ];
}

function done(state) {
  return [
    heading("Thank you"),
    make("p", {}, `Answers saved: ${state.answered}. You may close this page.`),
    state.more_may_come && make("p", {}, "More recordings may be released later, at the same link."),
  ];
}

const steps = {consent, trial, done};
action(() => go("state"))();
