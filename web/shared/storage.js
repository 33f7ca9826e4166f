/** @type {Map<string, string>} */
const memory = new Map();

/**
 * Reads a remembered value, or ''. A browser that blocks storage remembers until the page is left.
 * @param {string} key
 */
export function recall(key) {
  try {
    return memory.get(key) ?? localStorage.getItem(`voucherd.${key}`) ?? '';
  } catch {
    return '';
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`voucherd.${key}`, value);
  } catch {
    memory.set(key, value);
  }
}

/**
 * Calls the listener when another tab changes a remembered value.
 * @param {string} key
 * @param {() => unknown} listener
 */
export const onChangeElsewhere = (key, listener) => addEventListener('storage', (event) => event.key === `voucherd.${key}` && listener());
