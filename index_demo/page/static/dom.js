// Builds elements. Text only ever becomes text nodes, never markup.
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// The server counts code points, where JavaScript would count UTF-16 units.
export function marked(text, highlights, fragments = []) {
  return markedPiece({ letters: Array.from(text), highlights, fragments });
}

// A stretch of some letters. With an `offset`, each mark knows its place in the document.
export function markedPiece({ letters, highlights, fragments, offset }, first = 0, after = letters.length) {
  const spans = [...highlights.map((span) => [...span, true]), ...fragments]
    .filter(([start, end]) => start < after && first < end)
    .sort((one, other) => one[0] - other[0]);
  const piece = (start, end) => letters.slice(Math.max(start, first), Math.min(end, after)).join("");
  const parts = [];
  let copied = first;
  for (const [start, end, isWhole] of spans) {
    const attributes = isWhole ? { "data-at": offset === undefined ? null : offset + start } : { class: "fragment" };
    parts.push(piece(copied, start), element(isWhole ? "mark" : "span", attributes, piece(start, end)));
    copied = end;
  }
  return [...parts, piece(copied, after)];
}

export function separated(parts, separator = " · ") {
  return parts.filter((part) => part && part.length !== 0).flatMap((part, place) => (place ? [separator, part] : [part]));
}
