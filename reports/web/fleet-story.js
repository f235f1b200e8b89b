// One cluster's story. The address says which is open, so that it can be passed on, and Back works.
const story = document.getElementById("story");
const pageTitle = document.title;
// cameFrom gets the focus back when the story is closed.
let cameFrom = null;
// leftBy has, for each address, the link by which it was last left. Back returns the focus to that.
const leftBy = new Map();

function tellTimeline(cluster) {
  add(story, "h3", "Timeline");
  if (cluster.timeline.length === 0) add(story, "p", "Nothing was seen of it.");
  const timeline = add(story, "dl", "", "timeline");
  for (const [time, line] of cluster.timeline) {
    add(timeline, "dt", fleet.texts[time]);
    add(timeline, "dd", textOf(line, cluster), fleet.marked[line] ? "marked" : "");
  }
}

function tellFindings(cluster) {
  add(story, "h3", "Findings");
  for (const finding of cluster.findings) {
    const line = add(story, "p");
    add(line, "span", finding.severity, `tag ${finding.severity}`);
    line.append(" ");
    addFinding(line, finding, withName(finding.message, cluster));
    if (finding.try) add(story, "p", "Try: " + withName(finding.try, cluster), "soft");
  }
}

function tellPolicies(cluster) {
  add(story, "h3", "Policies that are not Compliant at every hop");
  const table = addTable(story, ["policy", "config", "spoke", "replica", "root"]);
  for (const policy of cluster.policies) {
    const cells = table.addRow();
    cells[0].className = "long";
    policy.forEach((text, column) => (cells[column].textContent = fleet.texts[text]));
  }
}

function tellDifferences(cluster) {
  const details = add(story, "details");
  add(details, "summary", `Differences from its policies: ${cluster.differences.length}`);
  const list = add(details, "ul");
  for (const difference of cluster.differences) add(list, "li", textOf(difference, cluster));
}

function tell(cluster) {
  const heading = add(story, "h2", cluster.name + " ");
  add(heading, "span", cluster.state, `tag ${cluster.state}`);
  for (const line of cluster.about) add(story, "p", fleet.texts[line], "soft");
  const times = fleet.phases.map((name, phase) => `${name} ${fleet.texts[cluster.took[phase]]}`);
  add(story, "p", times.filter((_, phase) => cluster.slowness[phase] >= 0).join(", "));
  tellTimeline(cluster);
  if (cluster.findings) tellFindings(cluster);
  if (cluster.policies) tellPolicies(cluster);
  if (cluster.differences) tellDifferences(cluster);
}

// showStory shows that of a name, or with null none.
function showStory(name) {
  const cluster = byName.get(name);
  story.replaceChildren();
  story.hidden = name === null;
  document.body.classList.toggle("telling", name !== null);
  document.title = name === null ? pageTitle : `${name} – ${pageTitle}`;
  choose(cluster);
  if (name === null) return;
  addButton(story, "Close", closeStory).className = "close";
  if (cluster) tell(cluster);
  else add(story, "h2", `No such cluster: ${name}`);
  story.scrollTop = 0;
  cameFrom?.scrollIntoView({ block: "nearest" }); // the page has made room
  const beingTyped = document.activeElement === finder && search().exact === cluster;
  if (!beingTyped) story.focus();
}

// enterStory does at once what a link does a moment later, when the next key may have been typed.
function enterStory(cluster) {
  if (location.hash !== addressOf(cluster)) history.pushState(null, "", addressOf(cluster));
  showStory(cluster.name);
}

function leaveStory() {
  if (story.hidden) return;
  history.pushState(null, "", location.pathname + location.search);
  showStory(null);
}

function closeStory() {
  leaveStory();
  if (cameFrom) cameFrom.focus();
  else document.querySelector("main").focus({ preventScroll: true });
}

// reveal opens what hides the target of an ordinary link.
function reveal(target) {
  if (!target) return;
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView();
  target.closest("details")?.querySelector("summary").focus({ preventScroll: true });
}

function followAddress() {
  const fragment = location.hash.slice(1);
  const name = new URLSearchParams(fragment).get("cluster");
  showStory(name);
  if (name !== null) return;
  if (leftBy.has(location.hash)) leftBy.get(location.hash).focus();
  else reveal(document.getElementById(fragment));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  const origin = matches.contains(link) ? finder : link;
  leftBy.set(location.hash, origin);
  leftBy.delete(link.hash);
  if (!link.hash.startsWith("#cluster=")) return;
  cameFrom = origin;
  if (link.hash === location.hash) story.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !story.hidden) closeStory();
});
addEventListener("hashchange", followAddress);
followAddress();
