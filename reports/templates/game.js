const scenes = document.querySelectorAll(".scene");
const slider = document.getElementById("turn");
const timeline = document.querySelector(".timeline");
const last = scenes.length - 1;
// The plot's left edge and width, as shares of the chart's.
const [plotLeft, plotWidth] = [50 / 400, 340 / 400];

function show(wanted) {
  const turn = Math.max(0, Math.min(last, Math.round(wanted) || 0));
  scenes.forEach((scene, index) => (scene.hidden = index !== turn));
  slider.value = turn;
  if (timeline) {
    const share = plotLeft + (plotWidth * turn) / Math.max(1, last);
    timeline.querySelector(".cursor").style.left = `${100 * share}%`;
  }
  history.replaceState(null, "", `#${turn}`);
}

const current = () => Number(slider.value);
const plays = [...scenes].flatMap((scene, turn) => (scene.dataset.action === "play" ? [turn] : []));
const keys = {
  ArrowLeft: () => current() - 1,
  ArrowRight: () => current() + 1,
  Home: () => 0,
  End: () => last,
  n: () => plays.find((turn) => turn > current()) ?? current(),
  p: () => plays.findLast((turn) => turn < current()) ?? current(),
};

addEventListener("keydown", (event) => {
  if (Object.hasOwn(keys, event.key) && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(keys[event.key]());
  }
});
addEventListener("hashchange", () => show(Number(location.hash.slice(1))));
slider.addEventListener("input", () => show(current()));
document.getElementById("back").addEventListener("click", () => show(current() - 1));
document.getElementById("forward").addEventListener("click", () => show(current() + 1));
timeline?.addEventListener("click", (event) => {
  const box = timeline.getBoundingClientRect();
  show((((event.clientX - box.left) / box.width - plotLeft) / plotWidth) * last);
});
show(Number(location.hash.slice(1)));
