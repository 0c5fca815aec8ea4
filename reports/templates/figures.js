// Each chart's download link gets the narrow SVG, which fits a column of a paper.
for (const link of document.querySelectorAll("a[data-chart]")) {
  const svg = link.closest("figure").querySelector(".narrow svg");
  const text = new XMLSerializer().serializeToString(svg);
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
}

// A link into a folded part unfolds it.
function unfold() {
  const target = document.getElementById(location.hash.slice(1));
  const folded = target?.closest("details");
  if (folded) {
    folded.open = true;
    target.scrollIntoView();
  }
}
addEventListener("hashchange", unfold);
unfold();
// A link to the place that the address names already changes nothing, and so needs its own call.
addEventListener("click", (event) => event.target.hash === location.hash && unfold());

// The contents stand open where there is room beside the page, and fold away after use elsewhere.
const contents = document.querySelector("nav details");
if (contents) {
  const hasRoom = matchMedia("(min-width: 66rem)");
  const settle = () => (contents.open = hasRoom.matches);
  hasRoom.addEventListener("change", settle);
  contents.querySelector("ol").addEventListener("click", settle);
  settle();
}
