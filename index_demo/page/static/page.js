// Shows what the address says, so that links, reloading and the back button all work.
import { addCompletion } from "./completion.js";
import { documentStatus, documentView, element, searchStatus, searchView } from "./views.js";
import { WORDS } from "./words.js";

const [form, input, status, view, submit, switcher] =
  ["search", "query", "status", "view", "submit", "language"].map((id) => document.getElementById(id));
let language = WORDS[localStorage.language] ? localStorage.language : navigator.language.startsWith("ko") ? "ko" : "en";
let latest = 0;

async function api(name, parameters) {
  const response = await fetch(`api/${name}?${new URLSearchParams(parameters)}`);
  const body = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

async function content(state, words) {
  if (state.key) return [documentStatus(state, words), documentView(await api("document", state), state, words)];
  if (!state.q?.trim()) return [[words.hint], []];
  const answer = await api("search", state);
  return [searchStatus(answer, words), searchView(answer, words)];
}

async function render() {
  const state = Object.fromEntries(new URLSearchParams(location.search));
  const words = WORDS[language];
  const request = ++latest;
  document.documentElement.lang = language;
  document.title = state.q ? `${state.q} · whoosh-ko` : "whoosh-ko";
  submit.textContent = words.search;
  switcher.textContent = words.otherLanguage;
  input.setAttribute("aria-label", words.query);
  if (input.value !== (state.q ?? "")) input.value = state.q ?? "";
  const [message, parts] = await content(state, words)
    .catch((error) => [[element("span", {}, `${words.failed} ${error.message}`)], []]);
  if (request !== latest) return;
  status.replaceChildren(...message);
  view.replaceChildren(...parts);
  const paragraph = Number(state.at) > 0 && document.getElementById(`at-${state.at}`);
  if (paragraph) paragraph.scrollIntoView();
  else scrollTo(0, 0);
}

function go(address) {
  history.pushState(null, "", address);
  return render();
}

addCompletion(input, document.getElementById("completions"), async (q) => (await api("complete", { q })).completions);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  go(`?${new URLSearchParams({ q: input.value })}`);
});
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href^='?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await go(link.href);
  view.focus({ preventScroll: true });
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === input) return;
  event.preventDefault();
  input.select();
});
switcher.addEventListener("click", () => {
  language = localStorage.language = language === "ko" ? "en" : "ko";
  render();
});
addEventListener("popstate", render);
render();
