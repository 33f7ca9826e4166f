import { siteKey, userId } from './session.js';
import { recall, remember } from './storage.js';

/**
 * One press of a button that moves money or stock. It is stored from the press until its person has seen the outcome.
 * @typedef {object} Attempt
 * @property {string} key Its Idempotency-Key.
 * @property {number} user
 * @property {string} action
 * @property {any} input
 * @property {boolean} [unanswered] Whether a try got no answer.
 * @property {number} heldUntil Until then, by the device's clock, a tab is still sending it.
 * @property {Outcome} [outcome]
 */

/** @typedef {{done: true, result?: any} | {done: false, why?: string}} Outcome */

const name = `attempts.${siteKey}`;

/** @returns {Attempt[]} */
function everyones() {
  try {
    return JSON.parse(recall(name)).filter((/** @type {Attempt} */ attempt) => attempt.key);
  } catch {
    return [];
  }
}

/** The attempts of whoever is logged in, oldest first. Another person's wait for their return. */
export const stored = () => everyones().filter((attempt) => attempt.user === userId());

/** @param {Attempt[]} attempts */
function write(attempts) {
  remember(name, JSON.stringify(attempts));
  dispatchEvent(new Event('attemptschange'));
}

/** @param {Attempt} attempt */
export const store = (attempt) => write([...everyones(), attempt]);

/**
 * Changes an attempt, unless it has been forgotten meanwhile.
 * @param {Attempt} attempt
 * @param {Partial<Attempt>} changes
 */
export const update = ({ key }, changes) => write(everyones().map((other) => (other.key === key ? { ...other, ...changes } : other)));

/** @param {Attempt} attempt */
export const forget = ({ key }) => write(everyones().filter((other) => other.key !== key));
