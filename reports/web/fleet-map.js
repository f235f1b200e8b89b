// The map of the fleet. It is one stop for the Tab key, and the arrow keys move within it.
const map = document.getElementById("map");
const cells = document.createDocumentFragment();
for (const cluster of fleet.clusters) {
  cluster.cell = addLink(cells, cluster, "");
  cluster.cell.className = `cell ${cluster.state}`;
  cluster.cell.title = `${cluster.name}: ${cluster.state}`;
  cluster.cell.tabIndex = -1;
}
map.style.setProperty("--cell", fleet.clusters.length > 1000 ? "8px" : "16px");
map.append(cells);

function makeTabStop(cell) {
  map.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  cell?.setAttribute("tabindex", "0");
}
makeTabStop(map.firstElementChild);

// choose marks a cluster's cell, or with undefined none.
function choose(cluster) {
  map.querySelector(".chosen")?.classList.remove("chosen");
  if (!cluster) return;
  cluster.cell.classList.add("chosen");
  makeTabStop(cluster.cell);
}

map.addEventListener("keydown", (event) => {
  const all = [...map.children];
  const at = all.indexOf(event.target);
  const columns = getComputedStyle(map).gridTemplateColumns.split(" ").length;
  const places = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - columns, ArrowDown: at + columns, Home: 0, End: all.length - 1 };
  const next = all[places[event.key]];
  if (!next || event.altKey || event.metaKey) return;
  event.preventDefault();
  makeTabStop(next);
  next.focus();
});
