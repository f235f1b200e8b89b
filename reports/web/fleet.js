"use strict";
// What the other scripts share. Everything from the run goes into the page as text, never as markup.
const fleet = JSON.parse(document.getElementById("fleet").textContent);
const byName = new Map(fleet.clusters.map((cluster) => [cluster.name, cluster]));

fleet.findings.forEach((finding, index) => {
  finding.index = index;
  for (const member of fleet.lists?.[finding.list] ?? []) {
    (fleet.clusters[member].findings ??= []).push(finding);
  }
});

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function withName(text, cluster) {
  return text.replaceAll("<cluster>", () => cluster.name);
}

function textOf(index, cluster) {
  return withName(fleet.texts[index], cluster);
}

function addressOf(cluster) {
  return "#cluster=" + encodeURIComponent(cluster.name);
}

function addLink(parent, cluster, text = cluster.name) {
  const link = add(parent, "a", text);
  link.href = addressOf(cluster);
  return link;
}

// addFinding gives a finding's message, as a link if the page has it in full.
function addFinding(parent, finding, message) {
  const id = `finding-${finding.index}`;
  if (document.getElementById(id)) add(parent, "a", message).href = `#${id}`;
  else parent.append(message);
}

function addButton(parent, text, press) {
  const button = add(parent, "button", text);
  button.addEventListener("click", press);
  return button;
}

// addTable returns the header's row, and a function that adds a row with a cell for each column.
function addTable(parent, columns) {
  const table = add(add(parent, "div", "", "scroll"), "table");
  const header = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  for (const column of columns) add(header, "th", column);
  const addRow = () => {
    const row = add(body, "tr");
    for (const column of columns) add(row, "td").dataset.label = column;
    return row.cells;
  };
  return { header, body, addRow };
}
