// The lists of clusters: those that did not converge, the slowest, and the names that a finding or a batch has.
const moreRows = 100;
const longestFinding = 90;

function shorten(text) {
  return text.length > longestFinding ? text.slice(0, longestFinding) + "…" : text;
}

// A ClusterList can be sorted by each phase. pick returns its title and its clusters for a phase, which is -1 until it is sorted.
class ClusterList {
  constructor(parent, { phase, pick, limit, withFinding }) {
    this.phase = phase;
    this.pick = pick;
    this.withFinding = withFinding;
    this.slowestFirst = true;
    this.limit = limit;
    this.title = add(parent, "h3");
    this.table = addTable(parent, ["cluster", "state", ...fleet.phases, ...(withFinding ? ["first finding"] : [])]);
    this.more = add(parent, "p", "", "more");
    this.sorters = fleet.phases.map((name, phase) => this.addSorter(name, phase));
    this.draw();
  }

  addSorter(name, phase) {
    const heading = this.table.header.cells[2 + phase];
    heading.replaceChildren();
    addButton(heading, name, () => {
      this.slowestFirst = phase !== this.phase || !this.slowestFirst;
      this.phase = phase;
      this.draw();
    }).title = `Sort by ${name}`;
    return heading;
  }

  draw() {
    const { title, clusters } = this.pick(this.phase, this.slowestFirst);
    const sign = this.slowestFirst ? 1 : -1;
    if (this.phase >= 0) clusters.sort((a, b) => sign * (b.slowness[this.phase] - a.slowness[this.phase]));
    this.title.textContent = title;
    for (const heading of this.sorters) heading.removeAttribute("aria-sort");
    this.sorters[this.phase]?.setAttribute("aria-sort", this.slowestFirst ? "descending" : "ascending");
    this.table.body.replaceChildren();
    for (const cluster of clusters.slice(0, this.limit)) this.addRow(cluster);
    this.offerMore(clusters.length);
  }

  addRow(cluster) {
    const [name, state, ...rest] = this.table.addRow();
    addLink(name, cluster);
    name.classList.toggle("long", cluster.name.length > 24);
    state.textContent = cluster.state;
    cluster.took.forEach((took, phase) => (rest[phase].textContent = fleet.texts[took]));
    const finding = cluster.findings?.[0];
    if (!this.withFinding || !finding) return;
    rest.at(-1).className = "long";
    addFinding(rest.at(-1), finding, shorten(withName(finding.message, cluster)));
  }

  offerMore(count) {
    const show = (limit) => () => {
      const firstNew = this.limit;
      this.limit = limit;
      this.draw();
      this.table.body.rows[firstNew].querySelector("a").focus();
    };
    this.more.replaceChildren();
    if (count > this.limit + moreRows) addButton(this.more, `Show ${moreRows} more`, show(this.limit + moreRows));
    if (count > this.limit) addButton(this.more, `Show all ${count}`, show(count));
  }
}

const stuck = fleet.clusters.filter((cluster) => cluster.state !== "converged");
if (stuck.length > 0) {
  new ClusterList(document.getElementById("stuck"), {
    phase: -1,
    limit: 20,
    withFinding: true,
    pick: () => ({ title: `Did not converge: ${stuck.length}`, clusters: [...stuck] }),
  });
}

function pickFinished(phase, slowestFirst) {
  const clusters = fleet.clusters.filter(({ slowness }) => slowness[phase] >= 0 && slowness[phase] < fleet.unfinished);
  const name = fleet.phases[phase] ?? fleet.rankBy;
  if (clusters.length === 0) return { title: `No cluster finished the phase ${name}`, clusters };
  return { title: `${slowestFirst ? "Slowest" : "Fastest"} by ${name}, of the ${clusters.length} that finished it`, clusters };
}

new ClusterList(document.getElementById("slowest"), { phase: fleet.phases.indexOf(fleet.rankBy), limit: 10, pick: pickFinished });

for (const button of document.querySelectorAll("button[data-list]")) {
  button.addEventListener("click", () => {
    const names = button.parentElement;
    const shown = names.querySelectorAll("a").length;
    names.replaceChildren();
    for (const member of fleet.lists[button.dataset.list]) {
      addLink(names, fleet.clusters[member]);
      names.append(" ");
    }
    names.children[shown]?.focus();
  });
}
