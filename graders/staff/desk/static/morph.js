// Makes the page on screen match a new one from the server, by changing only what differs.
// An element that stays is never replaced, so it keeps the focus, the caret and a click half made.

// The attributes that the person at the screen changes, and not the server.
const THEIRS = ["open", "data-typed", "aria-invalid"];

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep")) return; // the server leaves its content to desk.js
  // Someone who has selected a box's text is about to type over it, even if it changes meanwhile.
  const isSelected = old === document.activeElement && old.selectionStart === 0 && old.selectionEnd === old.value.length;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (THEIRS.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
  if (old.matches("[data-box]:not([data-typed])") && old.value !== old.defaultValue) {
    old.value = old.defaultValue;
  }
  if (isSelected) old.select();
}

// Children are paired by id, and otherwise in order. So in the templates, an element that comes
// and goes beside a box has an id.
function morphChildren(old, fresh) {
  const ids = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...old.children]) if (child.id && !ids.has(child.id)) child.remove();
  const kept = new Map([...old.children].filter((child) => child.id).map((child) => [child.id, child]));
  let next = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const namesake = kept.get(wanted.id);
    const isInTheWay = () => (namesake?.isConnected ? next !== namesake : wanted.tagName && !next.tagName);
    while (next && isInTheWay()) next = removed(next);
    if (next?.nodeName === wanted.nodeName && next.id === wanted.id) {
      morph(next, wanted);
      next = next.nextSibling;
    } else {
      old.insertBefore(wanted, next);
    }
  }
  while (next) next = removed(next);
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}
