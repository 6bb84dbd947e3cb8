// What the TA has typed and the server has not yet accepted. It outlasts a refusal and a reload.

const drafts = JSON.parse(sessionStorage.drafts ?? "{}"); // by the id of the box
const sent = new WeakMap(); // by form: its text when it was last sent, unless that was accepted

export const boxesOf = (form) => [...form.querySelectorAll("[data-box]")];
export const textOf = (form) => boxesOf(form).map((box) => box.value);
export const typedForms = () => [...document.querySelectorAll("form:has([data-typed])")];
export const isRefused = (form) => !!form.querySelector("[aria-invalid]");

// Whether it holds text that has been neither saved nor refused, and is not on its way.
export const isUnsent = (form) =>
  !!form.querySelector("[data-typed]") && sent.get(form) !== JSON.stringify(textOf(form));

export function noteSent(form) {
  sent.set(form, JSON.stringify(textOf(form)));
}

export function noteTyped(box) {
  box.dataset.typed = "";
  drafts[box.id] = box.value;
  sessionStorage.drafts = JSON.stringify(drafts);
}

// The boxes that still hold that text go back to showing what the server has.
export function release(form, text = textOf(form)) {
  boxesOf(form).forEach((box, at) => {
    if (box.value !== text[at]) return;
    delete box.dataset.typed;
    delete drafts[box.id];
  });
  sessionStorage.drafts = JSON.stringify(drafts);
  if (sent.get(form) === JSON.stringify(text)) sent.delete(form);
  showError(form, "");
}

export function restoreDrafts() {
  for (const box of document.querySelectorAll("[data-box]:not([data-typed])")) {
    if (!(box.id in drafts)) continue;
    if (drafts[box.id] === box.value) {
      delete drafts[box.id]; // it was saved just as the page was left
      continue;
    }
    box.value = drafts[box.id];
    noteTyped(box);
    box.closest("details")?.setAttribute("open", "");
  }
}

export function showError(form, text) {
  const error = form.querySelector(".error");
  error.replaceChildren();
  for (const box of boxesOf(form)) box.ariaInvalid = text ? "true" : null;
  if (!text) return;
  error.append(text, document.querySelector("#error-buttons").content.cloneNode(true));
  form.closest("details")?.setAttribute("open", "");
}
