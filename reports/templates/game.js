const scenes = document.querySelectorAll(".scene");
const slider = document.getElementById("turn");
const timeline = document.querySelector(".timeline");
const log = document.getElementById("log");
const last = scenes.length - 1;
// The plot's left edge and width, as shares of the chart's.
const [plotLeft, plotWidth] = [Number(timeline?.dataset.left), Number(timeline?.dataset.width)];

function show(wanted) {
  const turn = Math.max(0, Math.min(last, Math.round(wanted) || 0));
  scenes.forEach((scene, index) => (scene.hidden = index !== turn));
  slider.value = turn;
  if (timeline) {
    const share = plotLeft + (plotWidth * turn) / last;
    timeline.querySelector(".cursor").style.left = `${100 * share}%`;
  }
  for (const link of document.querySelectorAll(".moves a")) {
    link.ariaCurrent = link.hash === `#${turn}` ? "step" : null;
  }
  // Only the log scrolls; scrollIntoView would move the page too.
  const entry = log.children[Math.min(turn, last - 1)];
  const above = entry?.offsetTop - log.scrollTop;
  if (above < 0 || above + entry?.offsetHeight > log.clientHeight) {
    log.scrollTop = entry.offsetTop - log.clientHeight / 2;
  }
  history.replaceState(null, "", `#${turn}`);
}

const current = () => Number(slider.value);
const plays = [...scenes].flatMap((scene, turn) => (scene.dataset.action === "play" ? [turn] : []));
const keys = {
  arrowleft: () => current() - 1,
  arrowright: () => current() + 1,
  home: () => 0,
  end: () => last,
  n: () => plays.find((turn) => turn > current()) ?? current(),
  p: () => plays.findLast((turn) => turn < current()) ?? current(),
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (Object.hasOwn(keys, key) && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(keys[key]());
  }
});
addEventListener("hashchange", () => show(Number(location.hash.slice(1))));
// On a narrow screen the lists are below the table.
for (const link of document.querySelectorAll(".moves a")) {
  link.addEventListener("click", () => {
    const table = document.querySelector("main");
    if (table.getBoundingClientRect().top < 0) table.scrollIntoView();
  });
}
document.querySelector(".paste textarea")?.addEventListener("focus", (event) => event.target.select());
slider.addEventListener("input", () => show(current()));
document.getElementById("back").addEventListener("click", () => show(current() - 1));
document.getElementById("forward").addEventListener("click", () => show(current() + 1));
timeline?.addEventListener("click", (event) => {
  const box = timeline.getBoundingClientRect();
  show((((event.clientX - box.left) / box.width - plotLeft) / plotWidth) * last);
});
show(Number(location.hash.slice(1)));
