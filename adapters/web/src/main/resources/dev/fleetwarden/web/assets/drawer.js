// The details of a member, a policy, or one on the other. They follow the live overview.
import { byKey, fill, h } from "./dom.js";
import { badge, chips, failure, number, progress, readiness, spaced, toneOf } from "./parts.js";
import { cellOf, failuresOf } from "./cells.js";

const FAILURES_SHOWN = 50;
const panel = document.getElementById("drawer");
let subject, opener, latest;

/** Takes a member's name, a policy's id, or both. */
export function open(names) {
  subject = names;
  opener = document.activeElement?.dataset.key;
  panel.hidden = false;
  update(latest);
  panel.scrollTop = 0;
  panel.focus();
}

export function close() {
  if (!subject) return;
  subject = undefined;
  panel.hidden = true;
  if (opener) byKey(opener)?.focus();
}

export function update(overview) {
  latest = overview;
  if (!subject) return;
  const member = overview.members.find((each) => each.name === subject.member);
  const policy = overview.policies.find((each) => each.id === subject.policy);
  if ((subject.member && !member) || (subject.policy && !policy)) {
    fill(panel, heading("Removed", subject.member ?? subject.policy), h("p", "This is no longer in the fleet."));
  } else if (member && policy) {
    fill(panel, aboutCell(member, policy));
  } else {
    fill(panel, member ? aboutMember(member, overview.policies) : aboutPolicy(policy));
  }
}

const heading = (kind, name) =>
  h("header", h("div", h("p.fine", kind), h("h2", { id: "drawer-title" }, name)),
    h("button.button.small", { type: "button", "data-key": "close", onclick: close }, "Close"));

const section = (title, ...content) => h("section", h("h3", title), content);
const condition = (row) => h("section", h("p", readiness(row)), h("p", row.message));
const facts = (pairs) => h("dl", pairs.filter(([, value]) => value != null).map(([name, value]) => [h("dt", name), h("dd", value)]));

function causes(member, policy) {
  if (toneOf(member) !== "good") return h("ul", failure(member.name, member));
  const failures = failuresOf(member, policy);
  return failures.length > 0 && h("ul", failures.map((each) => failure(policy.name, each)));
}

function aboutCell(member, policy) {
  const cell = cellOf(member, policy) ?? { tone: "idle", text: "Not selected", meaning: "The policy's clusterSelector does not match this member." };
  const why = member.policies[policy.id] && causes(member, policy);
  return [
    heading(policy.kind, `${policy.name} on ${member.name}`),
    h("section", h("p", badge(cell.tone, cell.text)), h("p", cell.meaning)),
    why && section("Cause", why),
    section("Across the fleet", h("p", `${spaced(policy.reason)}: ${policy.message}`)),
  ];
}

function aboutMember(member, policies) {
  const selecting = policies.filter((policy) => cellOf(member, policy));
  const failures = selecting.flatMap((policy) => failuresOf(member, policy).map((each) => failure(policy.name, each)));
  const labels = Object.entries(member.labels).map(([key, value]) => `${key}=${value}`);
  return [
    heading("MemberCluster", member.name),
    condition(member),
    failures.length > 0 && section("Failures", h("ul", failures)),
    facts([
      ["Version", member.version],
      ["Server", member.server],
      ["Gateway", member.gateway ? "Open to signed-in users" : "Closed"],
      ["Orphans", member.orphans ? `${number(member.orphans)}; fleetwarden prune lists them` : "None"],
      ["Labels", labels.length ? chips(labels, Infinity) : "None"],
    ]),
    section("Policies", selecting.length === 0 ? h("p.muted", "No policy selects this member.") : h("ul", selecting.map((policy) => {
      const cell = cellOf(member, policy);
      return h("li.row.spread", policy.name, badge(cell.tone, cell.text));
    }))),
  ];
}

function aboutPolicy(policy) {
  const { failures, warnings, members } = policy;
  return [
    heading(policy.kind, policy.name),
    condition(policy),
    section("Members", progress(members),
      facts(Object.entries(members).map(([name, n]) => [name[0].toUpperCase() + name.slice(1), number(n)]))),
    failures.length > 0 && section("Failures",
      h("ul", failures.slice(0, FAILURES_SHOWN).map((each) => failure(each.member, each))),
      failures.length > FAILURES_SHOWN && h("p.muted", `${number(failures.length - FAILURES_SHOWN)} more are in the matrix.`)),
    warnings.length > 0 && section("Warnings", h("ul", warnings.map((text) => h("li.notice.warn", text)))),
  ];
}
