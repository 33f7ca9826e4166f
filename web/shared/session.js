import { onChangeElsewhere, recall, remember } from './storage.js';

/** The console and the buyer pages each keep a login of their own. */
export const siteKey = document.documentElement.dataset.site;

export const token = () => recall(`token.${siteKey}`);

/** @param {string} value '' logs out. */
export const setToken = (value) => remember(`token.${siteKey}`, value);

/** Whose the token is, or 0 if there is none or that is not known yet. */
export function userId() {
  const [id, ofToken] = recall(`user.${siteKey}`).split(' ');
  return ofToken === token() ? Number(id) : 0;
}

/**
 * @param {string} value
 * @param {number} id
 */
export function setLogin(value, id) {
  setToken(value);
  remember(`user.${siteKey}`, `${id} ${value}`);
}

/** @param {() => unknown} listener */
export const onLoginElsewhere = (listener) => onChangeElsewhere(`user.${siteKey}`, listener);

/**
 * Has the router show the login form in place of the view.
 * @param {boolean} [expired]
 */
export function askForLogin(expired = false) {
  dispatchEvent(new CustomEvent('loginneeded', { detail: expired }));
}
