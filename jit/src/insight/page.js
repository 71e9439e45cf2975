const sections = [...document.querySelectorAll("section")];

function chooseLine(section, line, clicked) {
  for (const row of section.querySelectorAll("[data-line]")) row.classList.toggle("chosen", row.dataset.line === line);
  for (const rows of section.querySelectorAll(".rows")) {
    const first = rows.querySelector(".chosen");
    if (first && !rows.contains(clicked)) rows.scrollTop = first.offsetTop - rows.clientHeight / 3;
  }
}

function showMethod() {
  const shown = sections.find((section) => `#${section.id}` === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== shown;
  for (const link of document.querySelectorAll("nav a")) link.classList.toggle("chosen", link.hash === `#${shown.id}`);
  const finding = shown?.querySelector("li.troubled");
  if (finding) chooseLine(shown, finding.dataset.line, null);
}

document.querySelector("main").addEventListener("click", ({ target }) => {
  const row = target.closest("[data-line]");
  if (row) chooseLine(row.closest("section"), row.dataset.line, row);
});
addEventListener("hashchange", showMethod);
showMethod();
