// The matrix of members by policies.
import { fill, h, icon, keepingFocus } from "./dom.js";
import { param, remember } from "./hub.js";
import { badge, batches, check, count, empty, isBad, matches, number, progress, readiness, search, toneOf } from "./parts.js";
import { cellOf, failuresOf, needsAttention } from "./cells.js";
import * as drawer from "./drawer.js";

export default {
  id: "members",
  title: "Members",
  lead: "Each policy on each cluster, with what needs attention first.",
  rows: (overview) => [...overview.members, ...overview.policies],
  open,
};

function open(root) {
  const filter = { words: param("q"), problems: param("problems") !== "" };
  const refilter = (change) => {
    Object.assign(filter, change);
    remember({ q: filter.words, problems: filter.problems && "1" });
    rows.reset();
    update(overview);
  };
  const tiles = h("div.tiles");
  const tally = h("span.fine", { id: "tally" });
  const toolbar = h("div.toolbar",
    search("Search names, labels and causes", filter.words, (words) => refilter({ words })),
    check("Only those that need attention", "problems", filter.problems, (problems) => refilter({ problems })),
    tally);
  const head = h("tr");
  const body = h("tbody");
  const grid = h("table.matrix", { role: "grid", "aria-label": "Members by policies", onclick: inspect, onkeydown: move }, h("thead", head), body);
  const frame = h("div.card.scroll", { tabindex: -1 }, grid);
  const rows = batches(frame, () => update(overview));
  const note = h("div");
  const page = h("div.framed", { hidden: true }, tiles, toolbar, frame, note);
  root.append(page);

  // A row is built again only when it has changed, which keeps a thousand of them quick.
  let built = new Map();
  let overview;

  // The whole grid is one stop for the Tab key.
  grid.addEventListener("focusin", ({ target }) => {
    grid.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    target.tabIndex = 0;
  });

  function update(latest) {
    overview = latest;
    const { members, policies } = overview;
    const shown = members
      .filter((member) => (!filter.problems || needsAttention(member)) && matches(filter.words, describe(member, policies)))
      .sort((a, b) => needsAttention(b) - needsAttention(a) || BY_NAME.compare(a.name, b.name));
    page.hidden = false;
    toolbar.hidden = members.length === 0;
    grid.setAttribute("aria-rowcount", shown.length + 1);
    frame.hidden = shown.length === 0;
    tally.textContent = `${shown.length < members.length ? `${number(shown.length)} of ` : ""}${count(members.length, "member")}`;
    fill(tiles, summary(overview));
    fill(note, advice(overview, shown, filter));
    keepingFocus(grid, () => {
      fill(head, h("th", { scope: "col" }, h("span.label", "Member")), h("th", { scope: "col" }, h("span.label", "Connection")), policies.map(column));
      place(rows.first(shown), policies);
    });
    if (!grid.querySelector("[tabindex='0']")) body.querySelector("button")?.setAttribute("tabindex", 0);
  }

  function place(shown, policies) {
    const columns = policies.map((policy) => policy.id);
    const before = built;
    built = new Map(shown.map((member) => {
      const signature = JSON.stringify([member, columns]);
      return [signature, before.get(signature) ?? row(member, policies)];
    }));
    for (const [signature, element] of before) if (!built.has(signature)) element.remove();
    let next = body.firstChild;
    for (const element of built.values()) {
      if (element === next) next = next.nextSibling;
      else body.insertBefore(element, next);
    }
  }

  return update;
}

const BY_NAME = new Intl.Collator("en", { numeric: true });
const labelsOf = (member) => Object.entries(member.labels).map(([key, value]) => `${key}=${value}`);

const describe = (member, policies) => [
  member.name, member.version, member.reason, isBad(member) ? member.message : "", ...labelsOf(member), ...Object.values(member.policies),
  ...policies.flatMap((policy) => failuresOf(member, policy)).flatMap((each) => [each.reason, each.object, each.message]),
];

const cell = (part, member, policy, ...content) =>
  h("button.plain", { type: "button", tabindex: -1, "data-key": `${part} ${member ?? ""} ${policy ?? ""}`, "data-member": member, "data-policy": policy }, content);

const column = (policy) =>
  h("th", { scope: "col", title: `${policy.id}: ${policy.message}` }, cell("policy", null, policy.id,
    h("span.fine.clip", policy.kind),
    h(`strong.${toneOf(policy)}`, toneOf(policy) !== "good" && icon(toneOf(policy)), h("span.clip", policy.name)),
    progress(policy.members),
    h("span.fine", `${number(policy.members.synced)} of ${number(policy.members.selected)} synced`)));

function row(member, policies) {
  const about = [member.version, ...labelsOf(member)].filter(Boolean).join(" · ");
  return h("tr",
    h("th", { scope: "row", title: `${member.name}\n${about}` }, cell("name", member.name, null, h("span.name.clip", member.name), h("span.fine.clip", about))),
    h("td", cell("connection", member.name, null, readiness(member))),
    policies.map((policy) => {
      const state = cellOf(member, policy);
      return h("td", cell("state", member.name, policy.id, state ? badge(state.tone, state.text) : h("span.none", { role: "img", "aria-label": "Not selected" }, "–")));
    }));
}

function summary({ members, policies, leases, controlPlanes }) {
  const tile = (title, rows) => {
    const ready = rows.filter((each) => toneOf(each) === "good").length;
    const failing = rows.filter(isBad).length;
    const [tone, text] = failing ? ["bad", `${number(failing)} failing`]
      : ready < rows.length ? ["busy", `${number(rows.length - ready)} not ready`]
      : rows.length ? ["good", "All ready"] : ["idle", "None yet"];
    return h("div.card.tile", h("span.fine", title),
      h("strong", number(ready), rows.length > 0 && h("span.fine", `of ${number(rows.length)}`)),
      h(`span.note.${tone}`, rows.length > 0 && icon(tone), text));
  };
  return [tile("Members connected", members), tile("Policies synced", policies), tile("Certificates valid", leases), tile("Control planes ready", controlPlanes)];
}

function advice({ fleet, members, policies }, shown, filter) {
  if (members.length === 0) {
    return empty("members", "No members yet", "Enrol a cluster from one of your kubeconfig's contexts.", `fleetwarden join CONTEXT --from KUBECONFIG -n ${fleet}`);
  }
  if (shown.length === 0) {
    return filter.words.trim()
      ? empty("who-can", "No member matches", `Nothing has all of “${filter.words}”. Try part of a name, a label such as env=prod, or a cause such as Conflict.`)
      : empty("good", "Nothing needs attention", "No member is down, and no policy has failed on any.");
  }
  return policies.length === 0 && h("p.notice", "No policies yet. Each RBACCatalog and AdmissionPolicySet that you apply becomes a column here.");
}

function inspect({ target }) {
  const names = target.closest("button")?.dataset;
  if (names) drawer.open({ member: names.member, policy: names.policy });
}

const STEPS = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -Infinity], End: [0, Infinity],
};

function move(event) {
  const step = STEPS[event.key];
  const from = event.target.closest("td, th");
  if (!step || !from || event.altKey) return;
  event.preventDefault();
  const nearest = (list, index) => list[Math.max(0, Math.min(list.length - 1, index))];
  const line = nearest(event.currentTarget.rows, from.parentElement.rowIndex + step[0]);
  nearest(line.cells, from.cellIndex + step[1]).querySelector("button")?.focus();
}
