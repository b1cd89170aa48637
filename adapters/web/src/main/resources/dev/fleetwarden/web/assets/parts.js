// What the pages have in common. A state is always told by a shape and a word, besides its colour.
import { h, icon } from "./dom.js";

const TROUBLE = /Failed|Unreachable|Unauthorized|NotFound|Expired|Denied|Unavailable|Invalid|Error/;

/** The tone of anything that has a Ready condition. */
export function toneOf({ state, reason }) {
  if (state === "Ready") return "good";
  if (state === "Idle") return "idle";
  return state === "Stalled" || TROUBLE.test(reason) ? "bad" : "busy";
}

export const isBad = (row) => toneOf(row) === "bad";
export const spaced = (reason) => reason.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
export const badge = (tone, text) => h(`span.badge.${tone}`, icon(tone), text);
export const readiness = (row) => badge(toneOf(row), spaced(row.reason));
export const number = (n) => n.toLocaleString("en");
export const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
export const matches = (words, texts) => {
  const text = texts.join("\n").toLowerCase();
  return words.toLowerCase().split(/\s+/).every((word) => text.includes(word));
};

/** A bar of [tone, amount] parts; the tone "rest" stays unfilled. */
export const bar = (parts) =>
  h("span.bar", { "aria-hidden": "true" },
    parts.filter(([, n]) => n > 0).map(([tone, n]) => h(`span.${tone}`, { style: { flexGrow: n } })));

export const progress = ({ synced, failed, unreachable, waiting }) =>
  bar([["good", synced], ["bad", failed], ["warn", unreachable], ["rest", waiting]]);

/** The first few of many names, and the rest on request. */
export function chips(names, limit = 6) {
  const chip = (name) => h("span.chip", name);
  const more = (event) => {
    const list = event.target.parentElement;
    event.target.replaceWith(...names.slice(limit).map(chip));
    list.focus();
  };
  return h("span.chips", { tabindex: names.length > limit && -1 },
    names.slice(0, limit).map(chip),
    names.length > limit && h("button.chip", { type: "button", onclick: more }, `${number(names.length - limit)} more`));
}

export const empty = (symbol, title, text, example) =>
  h("section.card.empty", icon(symbol), h("h2", title), h("p", text), example && h("pre", example));

export const table = (classes, headings, rows) =>
  h("div.card.scroll", h(`table.${classes}`,
    h("thead", h("tr", headings.map((heading) => (heading.tagName ? heading : h("th", { scope: "col" }, heading))))),
    h("tbody", rows)));

const BATCH = 100;

/** Of many rows, only those that have been scrolled to are built. `onMore` must show `first` anew. */
export function batches(frame, onMore) {
  let limit = BATCH;
  let total = 0;
  frame.addEventListener("scroll", () => {
    if (limit >= total || frame.scrollHeight - frame.scrollTop > 3 * frame.clientHeight) return;
    limit *= 2;
    onMore();
  });
  return {
    first(rows) {
      total = rows.length;
      return rows.slice(0, limit);
    },
    reset() {
      limit = BATCH;
      frame.scrollTop = 0;
    },
  };
}

export const failure = (heading, { reason, object, message }) =>
  h("li.notice.bad", h("strong", `${spaced(reason)} · ${heading}`), object && h("code", object), h("span", message));

export const search = (label, value, oninput) =>
  h("input", { type: "search", id: "search", "aria-label": label, placeholder: `${label}  ( / )`, value, spellcheck: "false", oninput: (event) => oninput(event.target.value) });

export const check = (label, id, checked, onchange) =>
  h("label.check", h("input", { type: "checkbox", id, checked, onchange: (event) => onchange(event.target.checked) }), label);

const UNITS = [["year", 365 * 86400], ["day", 86400], ["hour", 3600], ["minute", 60]];

/** A moment as "in 3 days" or "2 hours ago", and exactly on hovering. */
export function relative(instant) {
  const seconds = (Date.parse(instant) - Date.now()) / 1000;
  const unit = UNITS.find(([name, size]) => Math.abs(seconds) >= size * (name === "minute" ? 1 : 2));
  const length = unit ? count(Math.round(Math.abs(seconds) / unit[1]), unit[0]) : "under a minute";
  return h("time", { datetime: instant, title: new Date(instant).toLocaleString() }, seconds < 0 ? `${length} ago` : `in ${length}`);
}
