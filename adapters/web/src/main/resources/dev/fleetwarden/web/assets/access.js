// What the viewer may do, and how to do it from a terminal.
import { fill, h } from "./dom.js";
import { ask } from "./hub.js";
import { chips, count, empty, matches, number, relative, search, table } from "./parts.js";

const RULES_SHOWN = 3;

export default {
  id: "access",
  title: "My access",
  lead: "What you may do through the gateway, in every fleet.",
  open(root, { me }) {
    const page = h("div.stack", h("p.muted", "Asking the members…"));
    root.append(page);
    ask("access").then(
      (found) => fill(page, view(found, me)),
      (error) => fill(page, h("p.notice.bad", { role: "alert" }, error.message)));
  },
};

function view({ members, grants, unanswered }, me) {
  const caveat = unanswered > 0 && h("p.notice.warn", `${count(unanswered, "member")} did not answer, so you may have more than is shown.`);
  if (members.length === 0) {
    const groups = me.groups.length ? `, or one of your groups (${me.groups.join(", ")})` : "";
    return [caveat, empty("access", "You have no access yet", `Ask whoever keeps the fleet's RBACCatalogs to bind the user ${me.user}${groups} on a member that has gateway: true.`)];
  }
  const list = h("div");
  const show = (words) => {
    const shown = members.filter((member) => matches(words, [`${member.fleet}/${member.name}`, ...member.groups, ...member.projects]));
    fill(list, shown.length ? table("list.top", ["Context", "Your groups", "Projects"], shown.map(memberRow)) : empty("who-can", "No member matches", `None has all of “${words}”.`));
  };
  show("");
  return [
    caveat,
    h("section.card.padded.stack",
      h("div.row.spread",
        h("div", h("h2", `Use ${count(members.length, "member")} from your terminal`),
          h("p.muted", "The file works with kubectl alone, until you sign out or this sign-in expires ", relative(me.expiresAt), ".")),
        h("form", { method: "post", action: "/console/api/kubeconfig" }, h("button.button.primary", { id: "download" }, "Download kubeconfig"))),
      h("div.rules", h("p.fine", "Or add a context for each to your own kubeconfig:"), h("pre", `fleetwarden login ${location.origin}`))),
    grants.length > 0 && [h("h2", "Grants"), table("list.top", ["Role", "Where", "Allows", "Members"], grants.map(grantRow))],
    h("div.toolbar", h("h2", "Members"), members.length > 10 && search("Search members", "", show)),
    list,
  ];
}

const memberRow = ({ fleet, name, server, groups, projects, projectCount }) =>
  h("tr",
    h("th", { scope: "row" }, `${fleet}/${name}`, h("p.fine", server)),
    h("td", groups.length ? chips(groups) : "–"),
    h("td", projectCount ? chips(projects, Infinity) : "–", projectCount > projects.length && h("p.fine", `and ${number(projectCount - projects.length)} more`)));

function grantRow(grant) {
  const rules = grant.rules.map(rule);
  return h("tr",
    h("th", { scope: "row" }, grant.role, h("p.fine", `as ${grant.subjectKind.toLowerCase()} ${grant.subject}, in ${grant.fleet}`)),
    h("td.nowrap", grant.namespace || "Whole cluster"),
    h("td", rules.length <= RULES_SHOWN ? h("ul.rules", rules) : h("details", h("summary", count(rules.length, "rule")), h("ul.rules", rules))),
    h("td", chips(grant.members, 4)));
}

function rule({ verbs, groups, targets, names }) {
  const all = (list, word) => (list.includes("*") ? word : list.join(", "));
  const where = groups.filter((group) => group && group !== "*");
  return h("li", h("strong", all(verbs, "anything")), " on ", all(targets, groups.length ? "every resource" : "every path"),
    h("span.muted", where.length > 0 && ` (${where.join(", ")})`, names.length > 0 && ` named ${names.join(", ")}`));
}
