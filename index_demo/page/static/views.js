// Builds the page's elements. Text only ever becomes text nodes, never markup.
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function link(state, text) {
  return element("a", { href: `?${new URLSearchParams(state)}` }, text);
}

// The server counts code points, where JavaScript would count UTF-16 units.
function marked(text, spans) {
  const letters = Array.from(text);
  const parts = [];
  let copied = 0;
  for (const [start, end] of spans) {
    parts.push(letters.slice(copied, start).join(""), element("mark", {}, letters.slice(start, end).join("")));
    copied = end;
  }
  return [...parts, letters.slice(copied).join("")];
}

function nameOf(document) {
  return document.title || document.id.split(/[\\/]/).pop();
}

function hitView(hit, state, words) {
  const place = [hit.path.split(/[\\/]/).pop(), hit.heading !== hit.title && hit.heading, hit.page && words.page(hit.page)];
  return element("article", { class: "hit" },
    element("h3", {}, link({ ...state, key: hit.key, at: hit.start }, nameOf(hit))),
    element("p", {}, !hit.paragraph.startsWith(hit.snippet) && "… ", marked(hit.snippet, hit.highlights),
      !hit.paragraph.endsWith(hit.snippet) && "\u00a0…"),
    element("p", { class: "place" }, place.filter(Boolean).join(" · ")));
}

function groupOf(hit, words) {
  if (hit.sense.length) return words.sense(hit.sense);
  return hit.related ? words.related : hit.all_words ? words.all : words.some;
}

export function searchStatus(answer, words) {
  const offers = answer.suggestion && answer.suggestion !== answer.searched_for;
  return [
    element("span", {}, answer.total ? words.total(answer.total) : words.none),
    answer.reading === "keyboard" && element("span", {}, words.keyboard(answer.searched_for)),
    answer.reading === "initials" && element("span", {}, words.initials),
    offers && element("span", {}, `${words.suggestion} `, link({ q: answer.suggestion }, answer.suggestion)),
  ].filter(Boolean);
}

export function searchView(answer, words) {
  const { query: q, page } = answer;
  const list = element("section", {});
  let group = words.all;
  for (const hit of answer.hits) {
    if (groupOf(hit, words) !== group) list.append(element("h2", { class: "group" }, (group = groupOf(hit, words))));
    list.append(hitView(hit, { q, page }, words));
  }
  if (page > 1 || answer.has_more) {
    list.append(element("nav", { "aria-label": words.pages },
      page > 1 && link({ q, page: page - 1 }, words.previous),
      element("span", {}, words.page(page)),
      answer.has_more && link({ q, page: page + 1 }, words.next)));
  }
  const stages = ["spaced", "words", "compounds"].filter((stage) => answer.analysis[stage].length).flatMap((stage) => [
    element("dt", {}, words.stages[stage]),
    element("dd", {}, answer.analysis[stage].map((term) => element("span", {}, term))),
  ]);
  const panel = element("details", { open: "" }, element("summary", {}, words.analysis), element("dl", {}, stages));
  return stages.length ? [list, element("aside", {}, panel)] : [list];
}

export function documentStatus(state, words) {
  return state.q ? [link({ q: state.q, page: state.page ?? 1 }, words.back)] : [];
}

export function documentView(found, state, words) {
  const text = element("article", {}, element("h2", {}, nameOf(found)), element("p", { class: "place" }, found.path));
  let page = null;
  for (const paragraph of found.paragraphs) {
    if (paragraph.page !== page) text.append(element("p", { class: "place" }, words.page((page = paragraph.page))));
    const attributes = { class: "paragraph", id: `at-${paragraph.start}` };
    text.append(element(paragraph.is_heading ? "h3" : "p", attributes, marked(paragraph.text, paragraph.highlights)));
  }
  if (found.previous !== null || found.next !== null) {
    text.append(element("nav", { "aria-label": words.pages },
      found.previous !== null && link({ ...state, at: found.previous }, words.previous),
      found.next !== null && link({ ...state, at: found.next }, words.next)));
  }
  const similar = found.similar.map((hit) => hitView(hit, state, words));
  return similar.length ? [text, element("aside", {}, element("h2", {}, words.similar), similar)] : [text];
}
