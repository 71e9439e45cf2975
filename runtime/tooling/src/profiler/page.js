for (const graph of document.querySelectorAll(".graph")) {
  graph.addEventListener("click", ({ target }) => {
    if (target === graph) return;
    graph.style.setProperty("--start", target.style.getPropertyValue("--left"));
    graph.style.setProperty("--span", target.style.getPropertyValue("--width"));
  });
}

const search = document.querySelector("input");

function mark() {
  for (const frame of document.querySelectorAll(".graph button")) {
    frame.classList.toggle("marked", search.value !== "" && frame.textContent.includes(search.value));
  }
}

search.addEventListener("input", mark);
search.value = new URLSearchParams(location.hash.slice(1)).get("mark") ?? "";
mark();
