// A document's paragraphs, headings and tables.
import { element, markedPiece } from "./dom.js";
import { words } from "./language.js";

// What the bar shows when a match in this paragraph is on screen.
function placeOf(paragraph) {
  return { "data-start": paragraph.start, "data-page": paragraph.page, "data-heading": paragraph.heading };
}

function piece(paragraph) {
  const { highlights, fragments, start } = paragraph;
  return { letters: Array.from(paragraph.text), highlights, fragments, offset: start };
}

function tableRow(paragraph, hasLabels) {
  const whole = piece(paragraph);
  const cells = paragraph.cells.map(([start, end, columns, rows], place) => {
    const isLabel = hasLabels && place === 0 && start < end;
    const attributes = { colspan: columns > 1 && columns, rowspan: rows > 1 && rows, scope: isLabel && "row" };
    return element(isLabel ? "th" : "td", attributes, markedPiece(whole, start, end));
  });
  return element("tr", placeOf(paragraph), cells);
}

export function textView(found) {
  const nodes = [];
  let [page, table, rows] = [null, null, null];
  for (const paragraph of found.paragraphs) {
    if (paragraph.page !== page) nodes.push(element("p", { class: "place page" }, words.page((page = paragraph.page))));
    if (paragraph.table === null) {
      const attributes = { class: "paragraph", ...placeOf(paragraph) };
      nodes.push(element(paragraph.is_heading ? "h3" : "p", attributes, markedPiece(piece(paragraph))));
      continue;
    }
    if (paragraph.table !== table) {
      [table, rows] = [paragraph.table, element("tbody", {})];
      // A wide table scrolls by itself, by key too.
      nodes.push(element("div", { class: "table", tabindex: 0, role: "group", "aria-label": words.table },
        element("table", {}, found.caption && element("caption", {}, found.caption), rows)));
    }
    rows.append(tableRow(paragraph, Boolean(found.row)));
  }
  return nodes;
}
