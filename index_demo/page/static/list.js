// A page of hits.
import { link, NO_FILTERS } from "./address.js";
import { element, separated } from "./dom.js";
import { filtersView, hasFilters, toolsView } from "./filters.js";
import { hitView, rowsView } from "./hits.js";
import { words } from "./language.js";

function groupOf(hit) {
  if (hit.sense.length) return words.sense(hit.sense);
  return hit.related ? words.related : hit.all_words ? words.all : words.some;
}

// Each kind of hit that the list has is counted under its own name.
function countsText({ total, counts }) {
  const folded = total - (counts.all || counts.some);
  if (!counts.some && !counts.related) return total ? [words.total(total), folded > 0 && words.folded(folded)] : [words.none];
  const shown = counts.all ? { ...counts, all: total } : { ...counts, some: total };
  return [
    !counts.all && words.noneWithAll,
    ...["all", "some", "related"].map((kind) => shown[kind] > 0 && words.counted(words[kind], shown[kind])),
    folded > 0 && words.folded(folded),
  ];
}

function statusOf(answer, state) {
  const offers = answer.suggestion && answer.suggestion !== answer.searched_for;
  return [
    separated(countsText(answer)),
    answer.reading === "keyboard" && words.keyboard(answer.searched_for),
    answer.reading === "initials" && words.initials(answer.stood_for),
    offers && [`${words.suggestion} `, link({ ...state, q: answer.suggestion, page: null }, {}, answer.suggestion)],
    !answer.total && hasFilters(state) && link({ ...state, ...NO_FILTERS, page: null }, {}, words.withoutFilters),
  ];
}

// Within a group, a file's rows stand together where its best one does.
function groupView(name, hits, state) {
  const files = new Map();
  for (const hit of hits) {
    const file = hit.row ? `${hit.path}/${hit.name}` : hit.key;
    files.set(file, [...(files.get(file) ?? []), hit]);
  }
  return [
    element("h2", { class: name === words.all ? "unseen" : "group" }, name),
    [...files.values()].map((own) => (own[0].row ? rowsView(own, state) : hitView(own[0], state))),
  ];
}

function pagerView({ page, pages }, state) {
  const to = (number, text) => link({ ...state, page: number }, {}, text);
  if (page > pages && page > 1) return element("p", {}, words.pastTheEnd(page), " ", to(Math.max(pages, 1), words.lastPage));
  return pages > 1 && element("nav", { "aria-label": words.pages },
    page > 1 && to(page - 1, words.previous),
    element("span", {}, words.pageOf(page, pages)),
    page < pages && to(page + 1, words.next));
}

function analysisView(analysis) {
  const stages = ["spaced", "words", "compounds"].filter((stage) => analysis[stage].length).map((stage) => [
    element("dt", {}, words.stages[stage]),
    element("dd", {}, analysis[stage].map((term) => element("span", {}, term))),
  ]);
  return stages.length > 0 && element("aside", { class: "analysis", "aria-label": words.analysis },
    element("details", { open: "" }, element("summary", {}, words.analysis), element("dl", {}, stages)));
}

export function listView(answer, state, go) {
  const groups = new Map();
  for (const hit of answer.hits) groups.set(groupOf(hit), [...(groups.get(groupOf(hit)) ?? []), hit]);
  const canNarrow = answer.total > 0 || hasFilters(state);
  return {
    title: answer.query,
    status: statusOf(answer, state),
    parts: [
      canNarrow && element("aside", { class: "filters", "aria-label": words.narrow }, filtersView(answer, state, go)),
      element("section", { class: "hits" },
        canNarrow && toolsView(state),
        [...groups].map(([name, hits]) => groupView(name, hits, state)),
        pagerView(answer, state)),
      analysisView(answer.analysis),
    ],
  };
}
