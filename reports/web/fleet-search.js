// The search for a cluster. A whole name opens its story at once, and a part of one gives suggestions.
const finder = document.getElementById("find");
const matches = document.getElementById("matches");
const mostMatches = 10;

// People leave a number's zeros out: sno2750.
function withoutZeros(name) {
  return name.replace(/(?<!\d)0+(?=\d)/g, "");
}

function search() {
  const typed = finder.value.trim();
  const wanted = typed.toLowerCase();
  const short = withoutZeros(wanted);
  const found = fleet.clusters.filter(({ name }) => name.includes(wanted) || withoutZeros(name) === short);
  return { typed, exact: byName.get(wanted), found };
}

function suggest(clusters) {
  // Safari gives the focus to a link that is clicked only if that asks for it, and without the focus the list would go first.
  for (const cluster of clusters.slice(0, mostMatches)) addLink(matches, cluster, `${cluster.name}: ${cluster.state}`).tabIndex = 0;
  if (clusters.length > mostMatches) add(matches, "p", `and ${clusters.length - mostMatches} more`, "soft");
}

finder.addEventListener("input", () => {
  const { typed, exact, found } = search();
  matches.replaceChildren();
  cameFrom = finder;
  leftBy.set(location.hash, finder);
  if (exact) enterStory(exact);
  else leaveStory();
  if (typed === "") return;
  if (found.length === 0) add(matches, "p", `No such cluster: ${typed}`);
  suggest(found.filter((cluster) => cluster !== exact));
});

finder.form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { typed, exact, found } = search();
  if (typed === "") return;
  if (!exact && found.length !== 1) {
    matches.querySelector("a")?.focus();
    return;
  }
  cameFrom = finder;
  enterStory(exact ?? found[0]);
  story.focus();
});

finder.form.addEventListener("keydown", (event) => {
  const stops = [finder, ...matches.querySelectorAll("a")];
  const next = stops[stops.indexOf(event.target) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  next.focus();
});
