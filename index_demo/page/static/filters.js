// Narrowing by type, folder and date, and the order of the hits.
import { link, NO_FILTERS } from "./address.js";
import { element } from "./dom.js";
import { words } from "./language.js";

const NO_DATES = { since: null, until: null };
const isWide = () => matchMedia("(min-width: 46rem)").matches;

function narrowed(state, changes, attributes, ...children) {
  return link({ ...state, ...changes, page: null }, attributes, children);
}

function facet(state, title, counts, changesFor, label = (value) => value) {
  const choice = ([value, count]) => element("li", {},
    narrowed(state, changesFor(value), {}, label(value), " ", element("small", {}, words.number(count))));
  return counts.length > 0 && [element("h3", {}, title), element("ul", { class: "facet" }, counts.map(choice))];
}

// A date field takes only whole days.
function asDay(written, end) {
  return /^\d{4}$/.test(written ?? "") ? `${written}-${end}` : written;
}

function datesForm(state, go) {
  const field = (name, end) => element("label", {}, words[name], element("input", { type: "date", name, value: asDay(state[name], end) }));
  const submit = (event) => {
    event.preventDefault();
    go({ ...state, ...Object.fromEntries(new FormData(event.target)), page: null });
  };
  return element("form", { class: "dates", submit }, field("since", "01-01"), field("until", "12-31"), element("button", {}, words.apply));
}

export function filtersView(answer, state, go) {
  return element("details", { open: isWide() && "" },
    element("summary", {}, element("h2", {}, words.narrow)),
    facet(state, words.type, answer.types, (type) => ({ type })),
    facet(state, words.folder, answer.folders, (folder) => ({ in: folder })),
    facet(state, words.date, answer.years, (year) => ({ since: year, until: year }), words.year),
    datesForm(state, go));
}

export function hasFilters(state) {
  return Object.keys(NO_FILTERS).some((name) => state[name]);
}

// The filters that are on, each a link that takes it off, and the choice of order.
export function toolsView(state) {
  const chip = (text, changes) => narrowed(state, changes, { class: "chip", "aria-label": words.remove(text) }, text, " ×");
  const dates = state.since === state.until ? state.since : `${state.since ?? ""} ~ ${state.until ?? ""}`;
  const orders = Object.entries(words.orders).map(([order, name]) => narrowed(
    state, { sort: order === "relevance" ? null : order }, { "aria-current": order === (state.sort || "relevance") && "true" }, name));
  return element("div", { class: "tools" },
    state.type && chip(state.type, { type: null }),
    state.in && chip(state.in, { in: null }),
    (state.since || state.until) && chip(dates, NO_DATES),
    element("span", { class: "orders", role: "group", "aria-label": words.order }, orders));
}
