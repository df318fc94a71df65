// One hit, or the rows of one file.
import { link } from "./address.js";
import { element, marked, separated } from "./dom.js";
import { words } from "./language.js";

// A record's id says more than its file's name, unless it is only the path.
export function nameOf(found) {
  return found.title || (found.row || found.id.startsWith(found.path) ? found.name : found.id);
}

export function rowPlace(found) {
  return found.row && separated([found.sheet, words.row(found.row)], " ");
}

function opening(hit, state, ...children) {
  const at = hit.row || !hit.highlights.length ? null : hit.at;
  return link({ ...state, key: hit.key, at }, { "data-focus": hit.key }, children);
}

function filePlace(hit, ...more) {
  const path = separated([hit.folder && marked(hit.folder, hit.folder_highlights), marked(hit.name, hit.name_highlights)], "/");
  return element("p", { class: "place" },
    hit.type && [element("span", { class: "type" }, hit.type), " "],
    separated([path, hit.date?.slice(0, 10), ...more]));
}

export function hitView(hit, state) {
  const title = hit.title ? marked(hit.title, hit.title_highlights) : nameOf(hit);
  const snippet = hit.is_unread ? element("p", { class: "place" }, words.nameOnly) : element("p", {},
    !hit.paragraph.startsWith(hit.snippet) && "… ",
    marked(hit.snippet.replaceAll("\t", "│"), hit.highlights, hit.fragments),
    !hit.paragraph.endsWith(hit.snippet) && "\u00a0…");
  return element("article", { class: "hit" },
    element("h3", {}, opening(hit, state, title)),
    snippet,
    filePlace(hit, rowPlace(hit), hit.heading !== hit.title && hit.heading, hit.page && words.page(hit.page)));
}

export function rowsView(rows, state) {
  const [first] = rows;
  const wholeFile = { ...state, in: first.path, page: null };
  const rowView = (hit) => element("li", {}, opening(hit, state, rowPlace(hit)), " ", hit.cells.map((cell) =>
    [element("span", { class: "cell" }, cell.column && element("small", {}, `${cell.column} `), marked(cell.text, cell.highlights)), " "]));
  return element("article", { class: "hit" },
    element("h3", {}, marked(first.name, first.name_highlights)),
    element("ul", { class: "rows" }, rows.map(rowView)),
    first.more_rows > 0 && element("p", {}, link(wholeFile, { "data-focus": `more-${first.key}` }, words.moreRows(first.more_rows))),
    filePlace(first));
}
