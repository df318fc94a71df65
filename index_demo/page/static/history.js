// Moves between addresses, and notes where the reader was in each, for coming back.
import { currentState, queryString } from "./address.js";

history.scrollRestoration = "manual";

export function notePlace(focus = document.activeElement?.dataset.focus) {
  history.replaceState({ ...history.state, place: { scroll: scrollY, focus } }, "");
}

// Returns whether there was a place to go back to.
export function restorePlace(fallback) {
  const place = history.state?.place;
  if (!place) return false;
  scrollTo(0, place.scroll);
  const target = [...document.querySelectorAll("[data-focus]")].find((node) => node.dataset.focus === place.focus);
  (target ?? fallback).focus({ preventScroll: true });
  return true;
}

export function enter(address) {
  const from = currentState();
  const to = new URLSearchParams(address);
  if (address === queryString(from)) return history.replaceState({ ...history.state, place: null }, "");
  // A document knows how many steps back its list is.
  const steps = from.key ? history.state?.stepsToList : 0;
  history.pushState({ stepsToList: to.has("key") && steps !== undefined ? steps + 1 : undefined }, "", address);
}

// Moving within a document adds no step.
export function moveWithin(state) {
  history.replaceState({ ...history.state, place: null }, "", queryString(state));
}

// Returns false if this document was not reached from a list.
export function returnToList() {
  const steps = history.state?.stepsToList;
  if (steps) history.go(-steps);
  return Boolean(steps);
}
