// The server draws the table and knows the rules. This picks cards, previews hints and sends moves.
const game = document.getElementById("game");
const rules = document.getElementById("rules");
const trouble = document.getElementById("trouble");
const one = (selector) => game.querySelector(selector);
const all = (selector, within = game) => [...within.querySelectorAll(selector)];
const button = (action) => one(`[data-do="${action}"]`);
const turn = () => Number(one(".board").dataset.turn);
const state = () => one(".board").dataset.state;
const isOwn = (card) => Boolean(card.closest(".mine"));
const cardsIn = (seat) => all("button.slot", seat);

// The picked card, and for a partner's card the kind of hint: "colour" or "number".
let picked = null;
let kind = null;
let isSending = false;
let usesKeys = false;
let idlePrompt = one(".prompt").innerHTML;

function pick(card) {
  picked = card;
  kind = null;
  for (const other of cardsIn(game)) other.setAttribute("aria-pressed", other === card);
  const shown = !card ? "nothing" : isOwn(card) ? "own" : "other";
  for (const group of all("[data-for]")) group.hidden = group.dataset.for !== shown;
  if (shown === "own") button("discard").disabled = !card.dataset.discard;
  if (shown === "other") {
    button("colour").firstChild.textContent = card.dataset.suit;
    button("number").firstChild.textContent = `${card.dataset.rank}s`;
    button("colour").disabled = button("number").disabled = !card.dataset.colour;
  }
  chooseHint(null);
}

function chooseHint(chosen) {
  kind = chosen;
  for (const each of ["colour", "number"]) button(each).setAttribute("aria-pressed", each === kind);
  button("hint").disabled = !kind;
  preview(kind);
  if (kind && usesKeys) button("hint").focus();
  say(one(".prompt").textContent);
}

function preview(shown) {
  for (const card of cardsIn(game)) card.classList.remove("touches", "misses");
  const prompt = one(".prompt");
  if (!picked) prompt.innerHTML = idlePrompt;
  else prompt.textContent = shown ? markTouched(shown) : question();
}

function question() {
  if (isOwn(picked)) {
    const why = "You cannot discard while the team has all 8 hint tokens.";
    return `Your card ${picked.dataset.place}. ${picked.dataset.discard ? "Play it or discard it?" : why}`;
  }
  if (!picked.dataset.colour) return "No hint token is left. A discard wins one back.";
  return `Tell ${picked.closest(".seat").dataset.name} about a colour or a number?`;
}

// Returns the hint in words.
function markTouched(shown) {
  const seat = picked.closest(".seat");
  const field = shown === "colour" ? "suit" : "rank";
  const value = picked.dataset[field];
  const places = [];
  for (const card of cardsIn(seat)) {
    const touches = card.dataset[field] === value;
    card.classList.add(touches ? "touches" : "misses");
    if (touches) places.push(card.dataset.place);
  }
  const listed = new Intl.ListFormat("en-GB").format(places);
  const fact = places.length > 1
    ? `cards ${listed} are ${value}${field === "rank" ? "s" : ""}`
    : `card ${listed} is ${field === "rank" ? "a " : ""}${value}`;
  return `Tell ${seat.dataset.name}: ${fact}.`;
}

function say(text) {
  document.getElementById("spoken").textContent = text;
}

function warn(text) {
  trouble.textContent = text ?? "";
  trouble.hidden = !text;
}

// A request names its turn, so it is safe to send it until it is answered.
async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  for (;;) {
    try {
      const response = await fetch(path, body && post);
      if (response.ok || response.status === 409) return await response.json();
      if (response.status < 500 && response.status !== 429) {
        // The game is no longer this page's, and the server will say why.
        location.reload();
        return new Promise(() => {});
      }
    } catch {
      // No connection.
    }
    warn("The server does not answer. Trying again…");
    await new Promise((resolve) => setTimeout(resolve, 1500));
  }
}

// Sends a request, and then asks for each partner's move until it is the player's turn.
async function send(path, body) {
  if (isSending) return;
  isSending = true;
  const answer = await ask(path, body);
  warn(answer.refusal);
  show(answer);
  while (state() === "waiting") {
    const next = await ask("next", { turn: turn() });
    warn(answer.refusal);
    show(next);
  }
  isSending = false;
}

function show(answer) {
  if (answer.turn === turn() && answer.is_over === (state() === "over")) return;
  const isNextTurn = answer.turn === turn() + 1;
  const before = new Map(cardsIn(game).map((card) => [card.dataset.order, card.getBoundingClientRect()]));
  game.innerHTML = answer.html;
  picked = kind = null;
  idlePrompt = one(".prompt").innerHTML;
  say(`${one(".history li").textContent}. ${one(".prompt").textContent}`);
  if (usesKeys && !rules.open) (one("a.go") ?? one(".mine button.slot")).focus({ preventScroll: true });
  if (isNextTurn && matchMedia("(prefers-reduced-motion: no-preference)").matches) animate(before);
}

// Cards slide from where they were, and the one that left a hand flies to where it landed.
function animate(before) {
  const timing = { duration: 400, easing: "ease-out" };
  const slide = (element, from) => {
    const to = element.getBoundingClientRect();
    if (from.x === to.x && from.y === to.y) return;
    element.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] }, timing);
  };
  for (const card of cardsIn(game)) {
    const from = before.get(card.dataset.order);
    before.delete(card.dataset.order);
    if (from) slide(card, from);
    else card.animate({ opacity: [0, 0, 1] }, timing);
  }
  const [left] = before.values();
  if (left && one(".landed")) slide(one(".landed"), left);
}

function act(action) {
  if (action === "rules") return rules.showModal();
  if (!picked || isSending) return;
  if (action === "cancel") {
    if (usesKeys) picked.focus();
    return pick(null);
  }
  const number = picked.dataset[action === "hint" ? kind : action];
  if (!number) return;
  if (action === "colour" || action === "number") chooseHint(action);
  else send("move", { turn: turn(), move: Number(number) });
}

function moveFocus(across, down) {
  const hands = all(".seat").map(cardsIn);
  const row = hands.findIndex((hand) => hand.includes(document.activeElement));
  if (row < 0) return (picked ?? hands.at(-1)[0]).focus();
  const hand = hands.at((row + down) % hands.length);
  const place = hands[row].indexOf(document.activeElement);
  hand.at((place + across) % hand.length).focus();
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("button");
  if (target?.dataset.do) act(target.dataset.do);
  else if (target?.dataset.order && !isSending) pick(target);
});
document.addEventListener("pointerdown", () => (usesKeys = false));
game.addEventListener("pointerover", (event) => {
  if (!picked || event.pointerType !== "mouse") return;
  const action = event.target.closest("button:enabled")?.dataset.do;
  preview(action === "colour" || action === "number" ? action : kind);
});

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LETTERS = { p: "play", d: "discard", c: "colour", n: "number", escape: "cancel", "?": "rules" };
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || rules.open) return;
  usesKeys = true;
  const action = LETTERS[event.key.toLowerCase()];
  const canPick = state() === "yours" && !isSending;
  const card = /^\d$/.test(event.key) && one(`.mine [data-place="${event.key}"]`);
  if (action) act(action);
  else if (canPick && card) {
    card.focus();
    pick(card);
  } else if (canPick && ARROWS[event.key] && !event.target.closest(".history")) moveFocus(...ARROWS[event.key]);
  else return;
  event.preventDefault();
});

// Another tab may have moved meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || send("state"));
if (state() === "waiting") send("next", { turn: turn() });
