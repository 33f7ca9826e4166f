import { h } from '../../shared/dom.js';
import { icon } from '../../shared/icon.js';

/**
 * An answer that reads at arm's length: by its colour, its sign and its large words.
 * @param {Tone} tone
 * @param {import('../../shared/icon.js').IconName} sign
 * @param {string} title
 * @param {...Child} details
 */
export const verdict = (tone, sign, title, ...details) => h('section', { class: `verdict ${tone}` }, icon(sign), h('h2', {}, title), details);
