// The server draws each card and keeps every mark. This file keeps only the TA's place.
const QUEUE = "-queue";
const SECTIONS = { written: "Written answers", code: "Wrong code (optional)" };
const $ = (selector) => document.querySelector(selector);

let piles = [];
let pile = ""; // its id
let cards = [];
let at = 0;
let names = false;
let notebook = false;
const undoable = []; // { token, pile, card }

async function ask(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("Not saved: stat418 mark has stopped. Run it again, and open the new address.");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? `Not saved: ${response.statusText}.`), { outdated: response.status === 409 });
}

function notify(text) {
  $("#notice").textContent = text;
  $("#notice").hidden = !text;
}

// Keys are acted on one after another, so a quick TA never marks a card that is not yet shown.
// After a refusal they do nothing until Escape, so that nobody types straight past it.
let turn = Promise.resolve();
let waiting = 0;
let refused = false;

function inTurn(step, isKey = false) {
  document.body.ariaBusy = ++waiting > 0;
  turn = turn
    .then(() => {
      if (refused && isKey) return;
      refused = false;
      notify("");
      return step();
    })
    .catch(async (error) => {
      refused = true;
      if (error.outdated) await openPile(pile, cards[at]).catch(() => {});
      notify(`${error.message} Press Esc to go on.`);
    })
    .finally(() => (document.body.ariaBusy = --waiting > 0));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const titleOf = (id) => (id === QUEUE ? "Needs a decision" : id);

async function showPiles() {
  const answer = await ask("piles");
  piles = answer.piles;
  if (answer.warning) notify(answer.warning);
  $("#piles").replaceChildren(
    ...piles.flatMap((each, n) => {
      const left = each.total - each.done;
      const count = each.id === QUEUE ? `${left}` : `${each.done} / ${each.total}`;
      const onclick = () => inTurn(() => openPile(each.id));
      const button = element("button", { ariaCurrent: each.id === pile, onclick }, element("span", {}, titleOf(each.id)), element("small", {}, left ? count : "✓"));
      return n && piles[n - 1].section !== each.section ? [element("h2", {}, SECTIONS[each.section]), button] : [button];
    }),
  );
}

// Opens at the card that has that one's first student, or else at the first that is not done.
async function openPile(id, near) {
  cards = await ask(`piles/${encodeURIComponent(id)}`);
  pile = id;
  const same = cards.findIndex((card) => card.subject === near?.subject && card.students.includes(near.students[0]));
  await showCard(same >= 0 ? same : Math.max(0, cards.findIndex((card) => !card.done)));
  await showPiles();
  $("#piles [aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

async function showCard(number) {
  if (cards.length) {
    const shown = await ask("card", { card: cards[number], names, notebook: notebook || pile === QUEUE });
    $("#card").innerHTML = shown.html; // escaped by the server
    cards[number].done = shown.done;
  } else {
    $("#card").replaceChildren(element("p", {}, "Nothing is waiting here."));
  }
  if (number !== at) scrollTo(0, 0);
  at = number;
  $("#card").focus({ preventScroll: true });
  const done = cards.filter((card) => card.done).length;
  $("#pile").textContent = titleOf(pile);
  $("#progress").hidden = !cards.length;
  $("#progress span").textContent = `Card ${at + 1} of ${cards.length}, ${done} done`;
  Object.assign($("progress"), { max: cards.length || 1, value: done });
}

async function send(source, fields) {
  const card = { ...cards[at], subject: source.dataset.subject ?? cards[at].subject };
  const { undo } = await ask(source.dataset.send, { card, seen: source.dataset.seen, ...fields });
  undoable.push({ token: undo, pile, card: cards[at] });
  if (fields.delete && pile !== QUEUE) return openPile(pile, cards[at]); // others may be undone too
  const listing = source.closest("details")?.id;
  await showCard(at);
  if (listing) {
    $(`#${listing}`).open = true;
    $(`#${listing} [data-subject="${card.subject}"] + form input`)?.focus();
  }
  showPiles().catch(() => {}); // the counts can follow in their own time
}

const toggled = (key, value) => ($(`[data-key=${key}]`).ariaPressed = value);
const neighbour = (step) => piles[piles.findIndex((each) => each.id === pile) + step];

const KEYS = {
  ArrowRight: () => at + 1 < cards.length && showCard(at + 1),
  ArrowLeft: () => at > 0 && showCard(at - 1),
  "]": () => neighbour(1) && openPile(neighbour(1).id),
  "[": () => neighbour(-1) && openPile(neighbour(-1).id),
  n: () => (toggled("n", (names = !names)), showCard(at)),
  b: () => (toggled("b", (notebook = !notebook)), showCard(at)),
  async Enter() {
    const next = [...cards.keys()].map((n) => (at + 1 + n) % cards.length).find((n) => !cards[n].done && n !== at);
    if (next !== undefined) return showCard(next);
    await showPiles();
    const other = piles.find((each) => each.id !== pile && each.section !== "code" && each.done < each.total);
    if (other) return openPile(other.id);
    const isDone = piles.every((each) => each.section === "code" || each.done === each.total);
    notify(isDone ? "Nothing more needs a mark. Run stat418 export, or press ] to go through wrong code." : "This is the last one left.");
  },
  async u() {
    const last = undoable.at(-1);
    if (!last) return notify("There is nothing to undo.");
    await ask(`undo/${last.token}`, {}).catch((error) => {
      if (error.outdated) undoable.pop();
      throw error;
    });
    undoable.pop();
    await openPile(last.pile, last.card);
  },
};

function use(button) {
  if (button?.dataset.edit) {
    const form = button.nextElementSibling;
    form.hidden = !form.hidden;
    return form.elements.text.select();
  }
  return button && send(button, { toggle: button.dataset.toggle, full: "full" in button.dataset });
}

function press(key) {
  if (Object.hasOwn(KEYS, key)) return KEYS[key]();
  const box = $(`[data-focus="${key}"]`);
  return box ? (box.focus(), box.select()) : use($(`#card [data-key="${key}"]`));
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey && !event.altKey) return; // AltGr, with which some keyboards type [, is both
  if (event.metaKey || (event.altKey && !"[]".includes(event.key))) return;
  if (event.key === "Escape") {
    event.target.form?.reset();
    return inTurn(() => showCard(at));
  }
  if (event.target.matches("input")) return;
  if (event.key === "Enter" && event.target.matches("button, a, summary")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const digit = /^Digit([1-9])$/.exec(event.code)?.[1];
  if (Object.hasOwn(KEYS, key) || /^[0-9cmot]$/.test(key)) {
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) inTurn(() => press(key), true);
  } else if (digit && event.shiftKey) {
    event.preventDefault();
    inTurn(() => use($(`[data-edit="${digit}"]`)), true);
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.closest(".tools")) inTurn(() => press(button.dataset.key));
  else if (button?.matches("[data-send], [data-edit]")) inTurn(() => use(button));
});

function submit(form, more) {
  for (const input of form.querySelectorAll("input")) input.defaultValue = input.value;
  inTurn(() => send(form, { ...Object.fromEntries(new FormData(form)), ...more }));
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target, { delete: event.submitter?.name === "delete" });
});

// A mark that was typed is saved on leaving its box, as well as by Enter. Escape gives it up.
document.addEventListener("focusout", ({ target }) => {
  if (target.form?.dataset.send === "mark" && target.value !== target.defaultValue) submit(target.form);
});

inTurn(async () => {
  await showPiles();
  await openPile((piles.find((each) => each.done < each.total) ?? piles[0]).id);
});
