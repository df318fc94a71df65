// The list under the search box. A chosen completion goes into the box, so Enter always searches what stands there.
import { element } from "./dom.js";

const ENDS_IN_HANGUL = /[가-힣ㄱ-ㅣ]$/;

// Returns a function that closes the list and forgets it.
export function addCompletion(input, list, fetchCompletions) {
  let latest = 0;
  let chosen = -1;
  let typed = ""; // what stood in the box before a completion was chosen
  let seen = ""; // what stood there at the last event
  let isEnterWaiting = false;

  function show(completions) {
    list.replaceChildren(...completions.map((text, n) => element("li", { role: "option", id: `completion-${n}` }, text)));
    list.hidden = !completions.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    select(-1);
  }

  function select(number) {
    chosen = number;
    [...list.children].forEach((option, n) => option.setAttribute("aria-selected", String(n === chosen)));
    if (chosen < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[chosen].id);
  }

  function choose(number) {
    select(number);
    seen = input.value = chosen < 0 ? typed : list.children[chosen].textContent;
  }

  function close() {
    latest += 1;
    seen = input.value;
    show([]);
  }

  async function ask() {
    const request = ++latest;
    typed = seen = input.value;
    select(-1);
    const completions = typed.trim() ? await fetchCompletions(typed).catch(() => []) : [];
    if (request === latest && chosen < 0) show(completions);
  }

  // Committing a syllable fires this again with the same text.
  input.addEventListener("input", () => input.value === seen || ask());

  input.addEventListener("keydown", (event) => {
    const isEnter = event.key === "Enter" || event.code === "Enter" || event.code === "NumpadEnter";
    // The IME has the key, and the box must not be edited. In Korean, Enter commits a syllable and searches too.
    isEnterWaiting = isEnter && event.isComposing;
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = list.children.length + 1;
    // Safari ends the composition first, and does not always submit the form after it.
    if (isEnter && event.keyCode === 229 && ENDS_IN_HANGUL.test(input.value)) input.form.requestSubmit();
    else if (step && !list.hidden) choose(((chosen + 1 + step + places) % places) - 1);
    else if (step === 1) ask();
    else if (event.key === "Escape" && !list.hidden) {
      choose(-1);
      close();
    } else return;
    event.preventDefault();
  });

  // Most browsers send Enter again after this, which ends the wait. Some do not.
  input.addEventListener("compositionend", () => setTimeout(() => {
    if (isEnterWaiting && ENDS_IN_HANGUL.test(input.value)) input.form.requestSubmit();
    isEnterWaiting = false;
  }, 50));

  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => {
    if (event.target === list) return;
    const text = event.target.textContent;
    // Leaving the box makes the IME commit its syllable, which would otherwise be typed again after the new text.
    input.blur();
    input.value = text;
    input.focus();
    input.form.requestSubmit();
  });
  return close;
}
