/**
 * Builds an element. A string is only ever inserted as text, and the
 * Content-Security-Policy closes the browser's ways of turning one into markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] A function is a handler, such as `onclick`.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') Object.assign(element, { [name]: value });
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/**
 * @param {Child} child
 * @returns {Node[]}
 */
export function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [new Text(String(child))] : [];
}

/**
 * Sets a CSS variable, since the policy forbids style attributes.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {string} name
 * @param {number} value
 */
export function withVariable(element, name, value) {
  element.style.setProperty(name, String(value));
  return element;
}

/**
 * Repeats a job while the element is on the page and the tab is in view. Runs never overlap.
 * @param {Element} element
 * @param {number} ms
 * @param {() => unknown} job
 */
export function every(element, ms, job) {
  setTimeout(async () => {
    if (!element.isConnected) return;
    if (!document.hidden) await job();
    every(element, ms, job);
  }, ms);
}
