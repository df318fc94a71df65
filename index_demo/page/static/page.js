// Shows what the address says.
import { currentState, link, NO_DOCUMENT, NO_FILTERS, queryString } from "./address.js";
import { api } from "./api.js";
import { addCompletion } from "./completion.js";
import { documentView } from "./document.js";
import { element } from "./dom.js";
import { enter, moveWithin, notePlace, restorePlace, returnToList } from "./history.js";
import { switchLanguage, words } from "./language.js";
import { listView } from "./list.js";

const [form, input, list, status, view, submit, switcher, helpButton, help] =
  ["search", "query", "completions", "status", "view", "submit", "language", "help-button", "help"]
    .map((id) => document.getElementById(id));
// A quick answer replaces the old one without a blank screen between them.
const MILLISECONDS_TO_CLEAR = 100;
const WAITING = () => ({ status: [element("span", { class: "waiting" }, words.waiting)], parts: [] });
let latest = 0;
let awaited = null; // the address whose answer is on its way
let build = WAITING; // makes the view in the present language
let shown = {};

function failureView(error, state) {
  const isPassing = ["offline", "unavailable", "internal"].includes(error.code);
  const back = state.key ? { ...state, ...NO_DOCUMENT } : error.code.includes("query") || isPassing ? {} : { q: state.q };
  return {
    status: [
      element("strong", {}, words.errors[error.code] ?? words.errors.internal),
      isPassing && link(state, {}, words.retry),
      link(back, {}, back.q ? words.back : words.home),
    ],
    parts: [],
  };
}

async function builderFor(state) {
  if (!state.key && !state.q?.trim()) return () => ({ status: [words.hint], parts: [] });
  try {
    const answer = await api(state.key ? "document" : "search", state);
    if (!state.key) return () => listView(answer, state, (other) => go(queryString(other)));
    return () => ({ ...documentView(answer, state, { moveTo, reload: load }), at: answer.at });
  } catch (error) {
    return () => failureView(error, state);
  }
}

function labelFrame() {
  document.documentElement.lang = words.code;
  submit.textContent = words.search;
  switcher.textContent = words.otherLanguage;
  helpButton.textContent = words.help;
  input.setAttribute("aria-label", words.query);
  list.setAttribute("aria-label", words.completions);
  help.replaceChildren(...words.examples.flatMap(([example, meaning]) => [element("dt", {}, example), element("dd", {}, meaning)]));
}

function paint({ scrolls }) {
  shown = build();
  document.title = shown.title ? `${shown.title} · whoosh-ko` : "whoosh-ko";
  status.replaceChildren(...shown.status.filter(Boolean).map((part) => element("span", {}, part)));
  view.replaceChildren(...shown.parts.filter(Boolean));
  if (shown.matches) shown.matches.show(Number(currentState().at ?? shown.at), { scrolls });
  else if (scrolls) scrollTo(0, 0);
}

// Returns false if a later address has overtaken this one.
async function load({ keepsView = false } = {}) {
  const request = ++latest;
  const focus = keepsView && document.activeElement?.dataset.focus;
  awaited = location.search;
  view.setAttribute("aria-busy", "true");
  if (!keepsView) {
    [build, shown] = [WAITING, {}];
    status.replaceChildren(...build().status);
    setTimeout(() => request === latest && awaited !== null && paint({ scrolls: false }), MILLISECONDS_TO_CLEAR);
  }
  const builder = await builderFor(currentState());
  if (request !== latest) return false;
  [build, awaited] = [builder, null];
  view.removeAttribute("aria-busy");
  paint({ scrolls: true });
  if (keepsView) (view.querySelector(`[data-focus="${focus}"]`) ?? view).focus({ preventScroll: true });
  return true;
}

function moveTo(at, isInAnotherPart) {
  moveWithin({ ...currentState(), at });
  // A part that is still on its way would replace this one.
  if (isInAnotherPart || awaited !== null) load({ keepsView: true });
}

function fillBox() {
  const text = currentState().q ?? "";
  if (input.value !== text) input.value = text;
  closeCompletions();
}

async function go(address, focus) {
  if (awaited === null) notePlace(focus);
  enter(address);
  fillBox();
  if (location.search === awaited) return;
  if ((await load()) && document.activeElement !== input) view.focus({ preventScroll: true });
}

async function arrive() {
  fillBox();
  const { q, key } = currentState();
  if (!q && !key) input.focus();
  if ((await load()) && (q || key)) restorePlace(view);
}

const closeCompletions = addCompletion(input, list, async (q) => {
  const state = currentState();
  const filters = Object.fromEntries(Object.keys(NO_FILTERS).map((name) => [name, state[name]]));
  return (await api("complete", { q, ...filters })).completions;
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  go(queryString({ ...currentState(), ...NO_DOCUMENT, q: input.value, page: null }));
});
document.addEventListener("click", (event) => {
  const target = event.target.closest("a[href^='?']");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!(target.matches(".back") && returnToList())) go(target.getAttribute("href"), target.dataset.focus);
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  // By its place on the keyboard too, which is the same in Korean mode.
  const key = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() : { KeyN: "n", KeyP: "p", Slash: "/" }[event.code];
  if (key === "/") input.select();
  else if (shown.matches && (key === "n" || key === "p")) shown.matches.step(key === "n" && !event.shiftKey ? 1 : -1);
  else return;
  event.preventDefault();
});
switcher.addEventListener("click", () => {
  switchLanguage();
  labelFrame();
  paint({ scrolls: false });
});
helpButton.addEventListener("click", () => {
  help.hidden = !help.hidden;
  helpButton.setAttribute("aria-expanded", String(!help.hidden));
});
// Back and forward give no notice, so the place is also noted whenever scrolling comes to rest.
let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(() => awaited === null && notePlace(), 300);
});
addEventListener("popstate", arrive);
labelFrame();
arrive();
