import { recall, remember } from './storage.js';

// The console and the buyer pages each keep a login of their own.
const key = `token.${document.documentElement.dataset.site}`;

export const token = () => recall(key);

/** @param {string} value '' logs out. */
export const setToken = (value) => remember(key, value);

/** Logs in by a link that ends in #token=…, and takes the token out of the address bar and the back button. */
export function takeTokenFromAddress() {
  if (!location.hash.startsWith('#token=')) return;
  setToken(/^#token=([!-~]*)/.exec(location.hash)?.[1] ?? '');
  history.replaceState(null, '', '#/');
}

/**
 * Has the router show the login form in place of the view.
 * @param {boolean} [expired]
 */
export function askForLogin(expired = false) {
  dispatchEvent(new CustomEvent('loginneeded', { detail: expired }));
}
