// The list under the search box. It follows the IME's half-typed syllables, and never edits the box while one is open.
import { element } from "./views.js";

export function addCompletion(input, list, fetchCompletions) {
  let latest = 0;
  let chosen = -1;

  function show(completions) {
    list.replaceChildren(...completions.map((text, n) => element("li", { role: "option", id: `completion-${n}` }, text)));
    list.hidden = !completions.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    choose(-1);
  }

  function choose(number) {
    chosen = number;
    [...list.children].forEach((option, n) => option.setAttribute("aria-selected", String(n === chosen)));
    if (chosen < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[chosen].id);
  }

  function close() {
    latest += 1;
    show([]);
  }

  function take(option) {
    const text = option.textContent;
    // Leaving the box makes the IME commit its syllable, which would otherwise be typed again after the new text.
    input.blur();
    input.value = text;
    input.focus();
  }

  let asked = null;
  input.addEventListener("input", async () => {
    // Committing a syllable fires this again with the same text, which must not undo an arrow key's choice.
    if (input.value === asked) return;
    asked = input.value;
    const request = ++latest;
    const completions = input.value.trim() ? await fetchCompletions(input.value).catch(() => []) : [];
    if (request === latest) show(completions);
  });

  input.addEventListener("keydown", (event) => {
    // The IME takes the key first. The browser sends it again once the syllable is committed.
    if (event.isComposing || event.keyCode === 229 || list.hidden) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = list.children.length + 1;
    if (step) choose(((chosen + 1 + step + places) % places) - 1);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });

  input.addEventListener("blur", close);
  input.addEventListener("focus", () => (asked = null));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => {
    if (event.target === list) return;
    take(event.target);
    input.form.requestSubmit();
  });
  input.form.addEventListener("submit", () => {
    if (chosen >= 0) take(list.children[chosen]);
    close();
  });
}
