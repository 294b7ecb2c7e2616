// What every page uses. Text only ever becomes text nodes, so nothing typed can run.

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(child => child || child === 0));
  return element;
}

export const element = id => document.getElementById(id);

// The end of the link. It leaves the address bar, where a shared screen or the history would show it.
export function secret() {
  if (location.hash) sessionStorage.secret = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  addEventListener("hashchange", () => location.reload());
  return sessionStorage.secret;
}

export function download(blob, name) {
  make("a", {href: URL.createObjectURL(blob), download: name}).click();
}

export function say(message) {
  const alert = element("alert");
  alert.textContent = message;
  if (message) alert.scrollIntoView({block: "nearest"});
}

export function show(title, ...children) {
  document.title = document.querySelector("h1").textContent = title;
  element("step").replaceChildren(make("div", {}, ...children));
  say("");
  scrollTo(0, 0);
  document.querySelector("#step h2")?.focus({preventScroll: true});
}

export const heading = text => make("h2", {tabIndex: -1}, text);

// Resolves to the response. A refusal rejects, with the server's words and its status.
export async function request(url, body, headers = {}, signal = undefined) {
  const sent = {headers, signal};
  if (body !== undefined) Object.assign(sent, {method: "POST", body});
  if (body !== undefined && !(body instanceof FormData)) {
    Object.assign(sent, {headers: {...headers, "Content-Type": "application/json"}, body: JSON.stringify(body)});
  }
  const response = await fetch(url, sent).catch(() => {
    throw new Error("The server cannot be reached. Nothing is lost: try again in a moment.");
  });
  if (response.ok) return response;
  const {detail} = await response.json().catch(() => ({detail: response.statusText}));
  throw Object.assign(new Error(detail), {status: response.status});
}

// Wraps an event handler, so that its failure is shown and a second click waits for the first.
export function action(work) {
  let busy = false;
  return async event => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await work(event);
    } catch (error) {
      say(error.message);
    } finally {
      busy = false;
    }
  };
}

// One sound at a time.
document.addEventListener("play", event => {
  for (const audio of document.querySelectorAll("audio")) if (audio !== event.target) audio.pause();
}, true);
