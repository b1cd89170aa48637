// The frame: which fleet and page are shown, and whether what they show is current.
import { fill, h, icon } from "./dom.js";
import { ask, follow, param } from "./hub.js";
import { badge, empty, isBad, number } from "./parts.js";
import * as drawer from "./drawer.js";
import members from "./members.js";
import rollouts from "./rollouts.js";
import certificates from "./certificates.js";
import controlPlanes from "./control-planes.js";
import whoCan from "./who-can.js";
import access from "./access.js";

// A page has an id, a title, a lead, and open(root, context), which may return update(overview).
const PAGES = [members, rollouts, certificates, controlPlanes, whoCan, access];
const RETRY = 2000;
const REPAINT = 15_000;
const $ = (id) => document.getElementById(id);

let me, fleet, overview, update, unfollow, retry;
let painted = 0;

const currentPage = () => PAGES.find((page) => page.id === param("page")) ?? (me.fleets.length ? members : access);
const address = (page, name = fleet) => `?${new URLSearchParams({ ...(name && { fleet: name }), page: page.id })}`;

function go(target) {
  history.pushState(null, "", target);
  show();
  $("page").focus();
}

function show() {
  const wanted = param("fleet") || me.fleets[0];
  const visible = me.fleets.includes(wanted) ? wanted : undefined;
  if (visible !== fleet) {
    fleet = visible;
    overview = undefined;
    connect();
  }
  const page = currentPage();
  document.title = [page.title, fleet, "Fleetwarden"].filter(Boolean).join(" · ");
  $("title").textContent = page.title;
  $("lead").textContent = page.lead;
  $("user").textContent = me.user;
  $("fleet-picker").hidden = me.fleets.length === 0;
  $("fleet").replaceChildren(...me.fleets.map((name) => h("option", { value: name }, name)));
  $("fleet").value = fleet ?? "";
  drawer.close();
  $("view").replaceChildren();
  update = fleet || page === access ? page.open($("view"), { fleet, me }) : void $("view").append(noFleet(wanted));
  // A page that asks once must not pass for a live one.
  document.body.classList.toggle("snapshot", !update);
  paint();
}

function noFleet(wanted) {
  return empty("members", wanted ? `You can see no fleet called ${wanted}` : "You can see no fleet",
    "A fleet shows here once it has members and the hub's RBAC lets you list them. Your access to the members themselves does not depend on it: see My access.",
    "kubectl -n FLEET create role fleet-viewer --verb=list --resource=memberclusters\nkubectl -n FLEET create rolebinding fleet-viewer --role=fleet-viewer --user=USER");
}

function paint() {
  painted = Date.now();
  fill($("nav"), PAGES.map((page) => {
    const problems = overview && page.rows?.(overview).filter(isBad).length;
    return h("a", { href: address(page), "data-key": `page ${page.id}`, "aria-current": page === currentPage() && "page" },
      icon(page.id), page.title,
      problems > 0 && h("span.count", number(problems), h("span.hidden-label", " failing")));
  }));
  if (!overview) return;
  update?.(overview);
  drawer.update(overview);
}

function setLive(live) {
  document.body.classList.toggle("stale", !live);
  fill($("live"), live ? fleet && h("span.badge.good", icon("live"), "Live") : badge("warn", "Not live: reconnecting"));
}

function connect() {
  unfollow?.();
  clearTimeout(retry);
  if (!fleet) {
    // A first fleet, or the right to see one, may come at any time.
    retry = setTimeout(start, REPAINT);
    return setLive(true);
  }
  unfollow = follow(fleet, {
    onOverview(latest) {
      overview = latest;
      setLive(latest.current);
      paint();
    },
    // Times such as "in 3 minutes" move on by themselves.
    onPulse: () => Date.now() - painted > REPAINT && paint(),
    onLost: retryLater,
  });
}

function retryLater() {
  setLive(false);
  retry = setTimeout(start, RETRY);
}

async function start() {
  const before = me?.fleets.join();
  try {
    me = await ask("me");
  } catch {
    return retryLater();
  }
  if (before !== me.fleets.join()) show();
  connect();
}

function showTheme() {
  $("theme").textContent = isDark() ? "Light theme" : "Dark theme";
}

function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

$("theme").addEventListener("click", () => {
  const theme = isDark() ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  showTheme();
  localStorage.setItem("theme", theme);
});
$("fleet").addEventListener("change", (event) => go(address(currentPage(), event.target.value)));
$("nav").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("popstate", () => me && show());
addEventListener("keydown", (event) => {
  if (event.key === "Escape") drawer.close();
  if (event.key === "/" && $("search") && !event.target.matches("input:not([type=checkbox]), select")) {
    event.preventDefault();
    $("search").select();
    $("search").focus();
  }
});
showTheme();
start();
