// The fleet map. Everything from the run goes into the page as text, never as markup.
const map = document.getElementById("map");
const story = document.getElementById("story");
const clusters = fleet.clusters || [];

function add(parent, tag, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text || "";
  return element;
}

function clock(seconds) {
  const two = (n) => String(Math.floor(n)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

function show(index) {
  const cluster = clusters[index];
  const text = (i) => fleet.texts[i].replaceAll("<cluster>", cluster.n);
  map.querySelector(".chosen")?.classList.remove("chosen");
  map.children[index].classList.add("chosen");
  story.replaceChildren();
  add(story, "strong", `${cluster.n}: ${cluster.s}`);
  for (const note of cluster.f || []) add(story, "p", text(note));
  const timeline = add(story, "dl");
  for (let i = 0; i < cluster.e.length; i += 2) {
    add(timeline, "dt", clock(cluster.e[i]));
    add(timeline, "dd", text(cluster.e[i + 1]));
  }
  story.hidden = false;
}

const cells = document.createDocumentFragment();
clusters.forEach((cluster, index) => {
  const cell = add(cells, "i");
  cell.className = cluster.s;
  cell.title = `${cluster.n}: ${cluster.s}`;
  cell.dataset.index = index;
});
map.style.setProperty("--cell", clusters.length > 1000 ? "6px" : "14px");
map.append(cells);

map.addEventListener("click", (event) => {
  if (event.target.dataset.index === undefined) return;
  show(Number(event.target.dataset.index));
  story.scrollIntoView({ block: "nearest" });
});
document.getElementById("find").addEventListener("input", (event) => {
  const index = clusters.findIndex((cluster) => cluster.n === event.target.value.trim());
  if (index >= 0) show(index);
});
