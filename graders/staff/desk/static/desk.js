// The server draws every page and keeps every mark. This file sends what the TA does, one thing
// at a time and in order, and then brings the page up to date without disturbing any box.
import * as boxes from "./boxes.js";
import { morph } from "./morph.js";

const $ = (selector) => document.querySelector(selector);
const STOPPED = "stat418 mark has stopped. Copy your text, run it again, and open the new address.";
const undoable = JSON.parse(sessionStorage.undoable ?? "[]"); // { step, address }

// ---- One thing at a time ----

let turn = Promise.resolve();
let waiting = 0;
let travelling = 0; // moves to another page that have not finished
let surprises = 0; // when the page is not what the TA expected, what they did next is dropped
let touches = 0; // of a box or a marking button

function inTurn(step) {
  const expected = surprises;
  document.body.ariaBusy = ++waiting > 0;
  turn = turn
    .then(() => expected === surprises && step())
    .catch((error) => (surprises++, notify(error.message)))
    .finally(() => {
      document.body.ariaBusy = --waiting > 0;
      showStatus();
    });
  return turn;
}

function notify(text) {
  $("#notice span").textContent = text;
  $("#notice").hidden = !text;
}

let status = "";
let savedAt = 0; // "Saved" stays on the next page if the save was made on leaving this one
function showStatus(now = status) {
  status = now;
  const unsaved = boxes.typedForms().length && status !== "Saving…";
  $("#status").textContent = unsaved ? "Not saved yet" : status;
  $("#status").className = unsaved ? "warn" : status === "Saved" ? "good" : "soft";
}

// ---- Pages ----

async function request(address, body) {
  const response = await fetch(address, body && { method: "POST", body }).catch(() => {
    throw new Error(STOPPED);
  });
  if (response.ok) return response;
  const page = parsed(await response.text());
  const message = page.querySelector("#problem")?.textContent ?? `That failed: ${response.statusText}.`;
  throw Object.assign(new Error(message), { outdated: response.status === 409 });
}

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

function draw(html) {
  const page = parsed(html);
  document.title = page.title;
  morph($("#desk"), page.querySelector("#desk"));
  drawn();
}

function drawn() {
  boxes.restoreDrafts();
  for (const part of document.querySelectorAll("details[open] > [data-load]")) load(part);
  showNames();
  showStatus();
}

async function load(part) {
  const address = part.dataset.load;
  delete part.dataset.load;
  try {
    part.innerHTML = await (await request(address)).text(); // escaped by the server
  } catch (error) {
    part.textContent = error.message;
    part.dataset.load = address;
  }
}

const refresh = async () => draw(await (await request(location.href)).text());

// Saves all that is typed, and leaves only if that worked and the TA has not gone back to the page.
function go(addressOf, { remember = true, then } = {}) {
  const touched = touches;
  for (const form of boxes.typedForms()) {
    // An edit of a saved comment changes other students' scores, so only its own button saves it.
    if (boxes.isUnsent(form) && !form.closest(".editor")) save(form);
  }
  travelling++;
  return inTurn(() => travel(addressOf(), touched, remember, then)).finally(() => travelling--);
}

async function travel(address, touched = touches, remember = true, then) {
  if (touched !== touches) return;
  const [unsaved] = boxes.typedForms();
  if (unsaved) {
    surprises++;
    if (!boxes.isRefused(unsaved)) boxes.showError(unsaved, "This is not saved yet. Save it or discard it first.");
    return unsaved.querySelector("[data-box]").focus();
  }
  const response = await request(address);
  const html = await response.text();
  if (touched !== touches) return;
  history[remember ? "pushState" : "replaceState"](null, "", response.url);
  notify("");
  if (performance.now() > savedAt + 2000) showStatus("");
  draw(html);
  scrollTo(0, 0);
  $("nav [aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  then?.();
}

// ---- Saving ----

async function post(address, body = new FormData()) {
  showStatus("Saving…");
  try {
    const { step } = await (await request(address, body)).json();
    if (step) undoable.push({ step, address: location.href });
    sessionStorage.undoable = JSON.stringify(undoable);
    showStatus("Saved");
    savedAt = performance.now();
    notify("");
  } catch (error) {
    showStatus("");
    if (error.outdated) await refresh().finally(() => surprises++);
    throw error;
  }
}

// The text is taken now. The address is read in its turn, as it says what the page then shows.
function save(form) {
  const [body, text] = [new FormData(form), boxes.textOf(form)];
  boxes.noteSent(form);
  inTurn(async () => {
    try {
      if (boxes.boxesOf(form).some((box, at) => box.defaultValue !== text[at])) await post(form.action, body);
    } catch (error) {
      if (!form.isConnected) throw new Error(`${error.message} You typed: ${text.join(" ")}`);
      return boxes.showError(form, error.message);
    }
    boxes.release(form, text);
    await refresh();
    if (!form.contains(document.activeElement)) form.closest(".editor")?.removeAttribute("open");
  });
}

async function act(button) {
  if (!button?.isConnected || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  await post(button.dataset.post);
  await refresh();
}

async function undo() {
  const last = undoable.at(-1);
  if (!last) return notify("There is nothing to undo in this tab.");
  const forget = () => (undoable.pop(), (sessionStorage.undoable = JSON.stringify(undoable)));
  const response = await request(`undo?step=${last.step}`, new FormData()).catch((error) => {
    if (error.outdated) forget();
    throw error;
  });
  forget();
  await (last.address === location.href ? refresh() : travel(last.address));
  const { changes } = await response.json();
  showStatus("Undone");
  notify(`Your last action on this page was undone. That changed ${changes === 1 ? "1 grade" : `${changes} grades`}.`);
}

function discard(form) {
  boxes.release(form);
  form.reset();
  form.closest(".editor")?.removeAttribute("open");
  showStatus();
}

// Sends the export's form, and shows the answer in that part of the page.
async function sendExport(address, part) {
  $("#exported").replaceChildren();
  part.textContent = "Working…";
  try {
    part.innerHTML = await (await request(address, new FormData($("#export")))).text();
  } catch (error) {
    part.replaceChildren(Object.assign(document.createElement("p"), { className: "error", textContent: error.message }));
  }
  await refresh();
  part.scrollIntoView({ block: "nearest" });
}

function showNames(toggle = false) {
  if (toggle) sessionStorage.names = sessionStorage.names ? "" : "shown";
  document.body.classList.toggle("names", !!sessionStorage.names);
  $("#names")?.setAttribute("aria-pressed", !!sessionStorage.names);
}

// ---- The mouse ----

let isPointerDown = false;
let afterPointer = []; // saves wait for the click to end, so that nothing moves under the pointer

document.addEventListener("pointerdown", ({ target }) => {
  isPointerDown = true;
  if (target.closest("[data-box], [data-post]")) touches++;
});

function pointerUp() {
  isPointerDown = false;
  afterPointer.splice(0).forEach((step) => step());
}
for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, pointerUp);

document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button, summary");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.detail) control.blur(); // so that Enter means "next", and not this control again
  if (control.matches("a:not([target], [download], [href^='#'])")) {
    event.preventDefault();
    const address = control.href;
    go(() => (control.id && document.getElementById(control.id)?.href) || address);
  } else if (control.dataset.post) inTurn(() => act(control));
  else if (control.matches(".discard")) discard(control.form);
  else if (control.matches("#undo")) inTurn(undo);
  else if (control.matches("#names")) showNames(true);
  else if (control.matches("#notice button")) notify("");
});

document.addEventListener("toggle", drawn, true);

// ---- Boxes ----

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-box]")) return;
  touches++;
  boxes.noteTyped(target);
  showStatus();
});

document.addEventListener("focusin", ({ target }) => target.matches("[inputmode=decimal]") && target.select());

// A form with one box is saved when the box is left. One with more waits for Enter, its button,
// or the move to another page, since the TA may be on the way to its next box.
document.addEventListener("focusout", ({ target, relatedTarget }) => {
  const form = target.matches("[data-box]") && target.form;
  if (!form || boxes.boxesOf(form).length > 1 || form.contains(relatedTarget)) return;
  const saveIfNew = () => boxes.isUnsent(form) && save(form);
  if (isPointerDown) afterPointer.push(saveIfNew);
  else saveIfNew();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.id === "export") inTurn(() => sendExport(form.action, $("#exported")));
  else if (boxes.isUnsent(form) || boxes.isRefused(form)) save(form);
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "gradebook") return;
  $("#columns").replaceChildren();
  if (target.files.length) inTurn(() => sendExport(target.dataset.columns, $("#columns")));
});

addEventListener("beforeunload", (event) => (boxes.typedForms().length || status === "Saving…") && event.preventDefault());
addEventListener("popstate", () => inTurn(refresh)); // what was typed is there again on coming back

// ---- The keyboard ----

function keyInBox(box, key) {
  const form = box.form;
  if (key === "Escape") {
    if (boxes.isRefused(form)) discard(form);
    return box.blur();
  }
  // Enter saves. A second Enter moves on, but not from a comment, where it may be meant as a new line.
  if (boxes.isUnsent(form) || boxes.isRefused(form)) return save(form);
  if (box.matches("textarea") || !$("#to-do")) return;
  go(() => $("#to-do").href, { then: () => box.dataset.key === "m" && $("[data-key=m]")?.focus() });
}

const LINKS = { Enter: "#to-do", ArrowRight: "#next", ArrowLeft: "#previous", "]": "#next-pile", "[": "#previous-pile" };
const isShortcut = (key) => Object.hasOwn(LINKS, key) || /^[0-9bckmntu/]$/.test(key);

// A key that is pressed during a move is meant for the next card, so it is dropped with the move.
function markByKey(key) {
  const [wasTravelling, touched] = [travelling, touches];
  inTurn(() => (!wasTravelling || touched === touches) && act($(`[data-key="${key}"]`)));
}

function shortcut(key) {
  const control = $(`[data-key="${key}"]`);
  if (Object.hasOwn(LINKS, key)) $(LINKS[key]) && go(() => $(LINKS[key])?.href ?? location.href);
  else if (/^[0-9k]$/.test(key)) markByKey(key);
  else if (control?.matches("input, textarea")) control.focus();
  else control?.click();
}

// Words typed outside a box must not run as shortcuts, so those stop until the typing does.
let quietAt = 0;
function ignoreTyping(why) {
  quietAt = performance.now() + 1200;
  if (why) notify(why);
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.isComposing || event.metaKey || (event.ctrlKey && !event.altKey)) return; // AltGr is both
  if (event.altKey && !"[]".includes(event.key)) return;
  if (target.matches("[data-box]") && ["Enter", "Escape"].includes(event.key)) {
    event.preventDefault();
    return event.repeat || keyInBox(target, event.key);
  }
  if (event.key === "Escape") return target.blur(), notify("");
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (target !== document.body || key === " " || (key.length > 1 && !isShortcut(key))) return;
  event.preventDefault();
  if (performance.now() < quietAt) ignoreTyping();
  else if (!isShortcut(key)) ignoreTyping("To type, click in a box first.");
  else if (travelling && "cmt".includes(key)) ignoreTyping("The next answer was still loading. Please type that again.");
  else if (!event.repeat || key.startsWith("Arrow")) shortcut(key);
});

drawn();
document.body.ariaBusy = false;
