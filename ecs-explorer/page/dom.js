// Building elements, and bringing those on the page up to date. Text from the game only ever becomes a text node
// or an attribute's value, so none of it can act as markup.

const HANDLERS = /** @type {const} */ (["onclick", "oninput", "onchange", "onkeydown"]);

/**
 * Makes an element. `selector` is its tag with its classes, as in "td.number".
 * @param {string} selector
 * @param {Record<string, string | number | boolean | null | ((event: any) => unknown)>} attributes
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [name]: value });
    else if (name === "style") element.style.cssText = String(value);
    else if (value !== false && value !== null) element.setAttribute(name, value === true ? "" : String(value));
  }
  append(element, children);
  return element;
}

/** @param {Element} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) for (const each of child) append(parent, each);
  else if (child || child === 0) parent.append(child instanceof Node ? child : String(child));
}

/**
 * Makes `old` like `fresh`. Elements stay, and with them the focus, the scrolling and what is being typed,
 * unless their `data-key` differs.
 * @param {ChildNode} old @param {ChildNode} fresh
 */
export function morph(old, fresh) {
  if (old instanceof Text && fresh instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) return old.replaceWith(fresh);
  if (old.tagName !== fresh.tagName || old.dataset.key !== fresh.dataset.key || old instanceof HTMLCanvasElement) {
    return old.replaceWith(fresh);
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else if (name !== "value" || !isBeingEdited(old)) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Object.assign(old, { [name]: fresh[name] });
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement && old.type !== "file") {
    old.checked = fresh.checked;
    if (!isBeingEdited(old) && old.value !== fresh.value) old.value = fresh.value;
  }
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  for (const [place, child] of freshes.entries()) {
    if (olds[place]) morph(olds[place], child);
    else old.append(child);
  }
  for (const child of olds.slice(freshes.length)) child.remove();
}

/** @param {HTMLElement} element */
function isBeingEdited(element) {
  return element === document.activeElement && (!element.matches("[type=range]") || element.matches(":active"));
}

/** @param {Child} label @param {string} title @param {() => unknown} onclick */
export function button(label, title, onclick, disabled = false) {
  return h("button", { type: "button", title, onclick, disabled }, label);
}

/** A small button beside a value, whose title is its name. @param {string} label @param {string} title @param {() => unknown} onclick */
export function tool(label, title, onclick) {
  return h("button.tool", { type: "button", title, "aria-label": title, onclick }, label);
}

/** @param {Child[]} children */
export function hint(...children) {
  return h("p.hint", {}, children);
}

/** @param {number} share from 0 to 1 */
export function bar(share) {
  return h("div.bar", {}, h("div", { style: `width: ${(100 * share || 0).toFixed(1)}%` }));
}

/** @param {number} number */
export function count(number) {
  return number.toLocaleString("en");
}

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return power ? `${(bytes / 1024 ** power).toFixed(1)} ${["B", "KiB", "MiB", "GiB"][power]}` : `${bytes} B`;
}

/** Shows something over the page until Esc is pressed. @param {Child[]} children */
export function dialog(...children) {
  const element = /** @type {HTMLDialogElement} */ (h("dialog", {}, children));
  element.onclose = () => element.remove();
  document.body.append(element);
  element.showModal();
  return element;
}
