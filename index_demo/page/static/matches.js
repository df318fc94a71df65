// Steps through a document's matches, and says where the current one is.
import { element, separated } from "./dom.js";
import { words } from "./language.js";

export class Matches {
  // `moveTo` takes an offset, and whether another part of the document has to be fetched for it.
  constructor(found, text, moveTo) {
    Object.assign(this, { found, text, moveTo, current: -1 });
    this.place = element("span", { class: "place" });
    this.count = element("span", { class: "count", "aria-live": "polite" });
    const button = (step, label, key, sign) => element("button",
      { type: "button", "aria-label": label, title: `${label} (${key})`, "data-focus": key, click: () => this.step(step) }, sign);
    this.controls = found.matches.length > 0 && element("span", { class: "steps" },
      this.count, button(-1, words.previousMatch, "p", "↑"), button(1, words.nextMatch, "n", "↓"));
  }

  // Shows the match at this offset or, if there is none, the paragraph.
  show(at, { scrolls }) {
    const { matches, has_all_matches: hasAll } = this.found;
    const marks = [...this.text.querySelectorAll("mark")];
    const isOnMatch = marks.some((mark) => Number(mark.dataset.at) === at);
    this.current = matches.findLastIndex((start) => start <= at);
    this.isBetween = !isOnMatch;
    const [first, after] = isOnMatch ? [matches[this.current], matches[this.current + 1] ?? Infinity] : [0, 0];
    for (const mark of marks) mark.classList.toggle("current", first <= mark.dataset.at && mark.dataset.at < after);
    const paragraph = [...this.text.querySelectorAll("[data-start]")].findLast((node) => node.dataset.start <= at);
    const { page, heading } = paragraph?.dataset ?? {};
    this.count.textContent = `${isOnMatch ? this.current + 1 : "–"} / ${matches.length}${hasAll ? "" : "+"}`;
    this.place.replaceChildren(...separated([page && words.page(page), heading]));
    if (!scrolls) return;
    scrollTo(0, 0);
    const target = this.text.querySelector("mark.current") ?? (at > 0 ? paragraph : null);
    // What is on the first screen is shown with the document's name and path above it.
    const isInView = (box) => box.bottom < innerHeight - 40 && box.right < innerWidth;
    if (target && !isInView(target.getBoundingClientRect())) target.scrollIntoView({ block: isOnMatch ? "center" : "start" });
  }

  step(step) {
    const { matches } = this.found;
    if (!matches.length) return;
    const wanted = this.current + (step < 0 && this.isBetween ? 0 : step);
    const at = matches.at(wanted % matches.length);
    const isHere = Boolean(this.text.querySelector(`mark[data-at="${at}"]`));
    // A key may be pressed again before the other part has come.
    Object.assign(this, { current: matches.indexOf(at), isBetween: false });
    this.moveTo(at, !isHere);
    if (isHere) this.show(at, { scrolls: true });
  }
}
