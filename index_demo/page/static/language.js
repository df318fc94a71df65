// The page's language. It is remembered where the browser allows that.
import { ENGLISH } from "./words-en.js";
import { KOREAN } from "./words-ko.js";

const WORDS = new Map([["ko", KOREAN], ["en", ENGLISH]]);

function stored() {
  try {
    return localStorage.getItem("language");
  } catch {
    return null;
  }
}

export let words = WORDS.get(stored()) ?? (navigator.language.startsWith("ko") ? KOREAN : ENGLISH);

export function switchLanguage() {
  words = words === KOREAN ? ENGLISH : KOREAN;
  try {
    localStorage.setItem("language", words.code);
  } catch {
    // With site storage blocked, the choice lasts as long as the page.
  }
}
