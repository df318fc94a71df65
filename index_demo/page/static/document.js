// One document, under a bar that stays in view.
import { link, NO_DOCUMENT, queryString } from "./address.js";
import { element, separated } from "./dom.js";
import { hitView, nameOf, rowPlace } from "./hits.js";
import { words } from "./language.js";
import { Matches } from "./matches.js";
import { textView } from "./text.js";

function copyButton(path) {
  const click = async ({ target }) => {
    getSelection().selectAllChildren(path);
    // The clipboard's own interface is missing on a plain http address.
    const isCopied = await navigator.clipboard?.writeText(path.textContent).then(() => true, () => false);
    target.textContent = isCopied || document.execCommand("copy") ? words.copied : words.copyByKey;
  };
  return element("button", { type: "button", "aria-live": "polite", click }, words.copyPath);
}

function originalView(found, reload) {
  if (found.file !== "available") return found.file !== "off" && element("span", { class: "place" }, words.fileRefused[found.file]);
  const href = `api/file${queryString({ key: found.key })}`;
  // The file may have changed since the page was shown. Showing it again gives the reason.
  const click = async (event) => {
    event.preventDefault();
    const response = await fetch(href, { method: "HEAD" }).catch(() => null);
    if (response?.ok) element("a", { href, download: "" }).click();
    else reload();
  };
  return element("a", { href, download: "", class: "button", click }, words.openFile);
}

function partsView(found, state) {
  const to = (at, text) => at !== null && link({ ...state, at }, {}, text);
  return (found.previous !== null || found.next !== null) &&
    element("nav", { "aria-label": words.parts }, to(found.previous, words.previous), to(found.next, words.next));
}

export function documentView(found, state, { moveTo, reload }) {
  const text = element("div", {}, found.is_unread ? element("p", {}, words.nameOnly) : textView(found));
  const matches = new Matches(found, text, moveTo);
  const path = element("code", {}, found.path);
  const similar = found.similar.length > 0 && element("aside", { class: "similar", tabindex: -1, "aria-label": words.similar },
    element("h2", {}, words.similar), found.similar.map((hit) => hitView(hit, state)));
  const bar = element("div", { class: "bar" },
    link({ ...state, ...NO_DOCUMENT }, { class: "back" }, state.q ? words.back : words.home),
    element("div", { class: "where" }, element("h2", {}, nameOf(found)), matches.place),
    matches.controls);
  const member = found.name.includes("/") && found.name.slice(found.name.indexOf("/") + 1);
  const facts = element("div", { class: "facts" },
    element("p", { class: "place" }, separated([path, member, rowPlace(found), found.date?.slice(0, 10)])),
    copyButton(path),
    originalView(found, reload),
    similar && element("button", { type: "button", class: "to-similar", click: () => similar.focus() }, words.similar));
  return {
    title: separated([nameOf(found), rowPlace(found)]).flat().join(""),
    status: [],
    parts: [bar, element("article", { class: "document" }, facts, text, partsView(found, state)), similar],
    matches,
  };
}
