// Each chart's download link gets the very SVG that is on the page.
for (const link of document.querySelectorAll("a[data-panel]")) {
  const svg = link.closest("figure").querySelectorAll(".panels svg")[link.dataset.panel];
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
