// The result: two players, and the words that light up, play and take corrections.
import {element, make} from "./page.js";

const SIDES = ["original", "converted"];
const SLOW = 0.6, MARGIN = 0.04, GAP_MILLISECONDS = 300, SEMITONES = 9;
const MAX_JUMP = 5;  // semitones; a larger one is the tracker's error
let words = [], buttons = [], chosen, turn = 0;

export const correctedText = () => words.map(word => word.text).join(" ");

export function silence() {
  turn++;
  for (const side of SIDES) element(side).pause();
}

function contours(word) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", `0 ${-SEMITONES} ${word.original.pitch.length - 1} ${2 * SEMITONES}`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.ariaHidden = true;
  for (const side of SIDES) {
    const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    const steps = word[side].pitch.map((pitch, index, all) => {
      const joined = Math.abs(pitch - (all[index - 1] ?? Infinity)) < MAX_JUMP;
      return pitch === null ? "" : `${joined ? "L" : "M"}${index} ${-pitch}`;
    });
    path.setAttribute("d", steps.join(""));
    path.classList.add(side);
  }
  return svg;
}

const wait = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

async function playBothWays(word) {
  silence();
  const own = turn;
  do {
    for (const side of SIDES) {
      const audio = element(side);
      audio.currentTime = Math.max(word[side].start - MARGIN, 0);
      await audio.play().catch(() => {});  // another word may interrupt it
      while (own === turn && !audio.paused && audio.currentTime < word[side].end + MARGIN) await wait(5);
      if (own !== turn) return;
      audio.pause();
      await wait(GAP_MILLISECONDS);
      if (own !== turn) return;
    }
  } while (element("loop").checked);
}

function choose(index) {
  const word = words[chosen = index];
  buttons.forEach((button, place) => { button.ariaPressed = place === index; });
  element("word").hidden = false;
  element("advice").textContent = word.advice ?? "No sound stood out in this word.";
  element("spelling").value = word.text;
  playBothWays(word);
}

function light() {
  const side = SIDES.find(each => !element(each).paused), time = side && element(side).currentTime;
  words.forEach((word, index) => buttons[index].classList.toggle(
    "playing", Boolean(side) && word[side].start <= time && time < word[side].end));
  if (side) requestAnimationFrame(light);
}

function setSpeed() {
  for (const side of SIDES) {
    element(side).defaultPlaybackRate = element(side).playbackRate = element("slow").checked ? SLOW : 1;
  }
}

// `takeOver` stops the preview, and says where it had got to.
export async function showResult(newWords, original, converted, takeOver) {
  words = newWords;
  buttons = words.map((word, index) => make("button",
    {
      type: "button",
      ariaLabel: [word.text, word.uncertain && "May be misheard.", word.advice].filter(Boolean).join(" "),
      onclick: () => choose(index),
    },
    contours(word),
    make("span", {className: `${word.advice ? "far" : ""} ${word.uncertain ? "uncertain" : ""}`}, word.text)));
  element("words").replaceChildren(...buttons);
  for (const [side, sound] of Object.entries({original, converted})) {
    URL.revokeObjectURL(element(side).src);
    element(side).src = URL.createObjectURL(sound);
  }
  element("word").hidden = true;
  element("result").hidden = false;
  element("result").querySelector("h2").focus();
  const audio = element("converted");
  await new Promise(resolve => { audio.oncanplay = audio.onerror = resolve; });
  audio.currentTime = takeOver();
  await audio.play().catch(() => {});  // the browser may want a click first
}

for (const side of SIDES) element(side).onplay = light;
element("slow").onchange = setSpeed;
element("spelling").oninput = ({target}) => {
  buttons[chosen].lastChild.textContent = words[chosen].text = target.value;
};
