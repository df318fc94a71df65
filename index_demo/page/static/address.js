// The address holds all that is shown, so that links, reloading and the back button work.
import { element } from "./dom.js";

export const FILTERS = ["type", "in", "since", "until"];
export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));
export const NO_DOCUMENT = { key: null, at: null };
const NAMES = ["q", ...FILTERS, "sort", "page", "key", "at"];

export function currentState() {
  const parameters = new URLSearchParams(location.search);
  return { ...Object.fromEntries(parameters), type: parameters.getAll("type").join() };
}

// One state has one spelling, so that a repeated search is known by its address.
export function queryString(state) {
  const isDefault = (name) => (state[name] ?? "") === "" || `${name}=${state[name]}` === "page=1";
  return `?${new URLSearchParams(NAMES.filter((name) => !isDefault(name)).map((name) => [name, state[name]]))}`;
}

export function link(state, attributes, ...children) {
  return element("a", { href: queryString(state), ...attributes }, children);
}
