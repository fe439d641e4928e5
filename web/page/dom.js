// Text enters the page only as text nodes and attribute values, never as markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function byIdAs(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return byIdAs(id, HTMLElement);
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  // Writing it again would end the reader's selection, and have a screen reader repeat it.
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * @param {string} id
 * @param {boolean} on
 */
export function setPressed(id, on) {
  byId(id).setAttribute("aria-pressed", String(on));
}

/** @param {(Node | string)[]} cells */
export function row(...cells) {
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

/**
 * Each cell is told its column's heading, which it shows where the screen is too narrow for columns.
 * @param {string} id Of the table's body.
 * @param {HTMLTableRowElement[]} rows
 */
export function setRows(id, rows) {
  const headings = byId(id).previousElementSibling?.querySelectorAll("th");
  for (const cell of rows.flatMap(({ cells }) => [...cells])) cell.dataset.heading = headings?.[cell.cellIndex].textContent;
  byId(id).replaceChildren(...rows);
}

/**
 * Whether the person presses the dialog's button that has the value "yes".
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export function agrees(id) {
  const dialog = byIdAs(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/**
 * Gives each button its action, and returns the actions by the keys that the buttons name.
 * @param {Record<string, () => void>} actions By the buttons' IDs.
 */
export function wireButtons(actions) {
  /** @type {Tab["keys"]} */
  const keys = {};
  for (const [id, action] of Object.entries(actions)) {
    const button = byId(id);
    button.addEventListener("click", action);
    const key = button.getAttribute("aria-keyshortcuts");
    if (key === null) continue;
    button.title = `${button.ariaLabel ?? button.textContent.trim()} (${key})`;
    keys[key.length === 1 ? key.toLowerCase() : key] = () => {
      if (!button.hidden) button.click();
    };
  }
  return keys;
}
