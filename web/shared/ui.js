import { asRefusal, queryString } from './api.js';
import { fill, h } from './dom.js';
import { icon } from './icon.js';
import { t } from './language.js';

/**
 * A view's heading.
 * @param {string} title
 * @param {{back?: string, note?: Child, actions?: Child}} [parts] back is the address of the view above.
 */
export function heading(title, { back, note, actions } = {}) {
  return h('header', { class: 'heading' },
    back && h('a', { class: 'button back', href: back, 'aria-label': t('返回', 'Back') }, icon('back')),
    h('div', { class: 'titles' }, h('h1', { tabindex: -1 }, title), note && h('p', { class: 'muted' }, note)),
    actions && h('div', { class: 'actions' }, actions));
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export const card = (title, ...children) => h('section', { class: 'card' }, title && h('h2', {}, title), children);

/**
 * @param {Tone} tone
 * @param {string} text
 */
export const badge = (tone, text) => h('span', { class: `badge ${tone}` }, text);

/**
 * @param {Tone} tone
 * @param {Child} text
 */
export const notice = (tone, text) => h('p', { class: `notice ${tone}`, role: tone === 'bad' ? 'alert' : 'status' }, text);

export const loading = () => h('div', { class: 'state loading', role: 'status' }, h('span', { class: 'spinner' }), t('加载中…', 'Loading…'));

/**
 * @param {string} text
 * @param {Child} [action]
 */
export const empty = (text, action) => h('div', { class: 'state' }, icon('inbox'), h('p', {}, text), action);

/**
 * @param {string} text
 * @param {() => unknown} retry
 */
export const failure = (text, retry) => h('div', { class: 'state failed' },
  icon('alert'), h('p', { role: 'alert' }, text), button(t('重试', 'Try again'), retry));

/**
 * Runs a job with the button locked. It stays enabled, since a disabled button would lose the keyboard's focus.
 * @param {Element} control
 * @param {() => unknown} job
 */
export async function whileLocked(control, job) {
  if (control.hasAttribute('aria-busy')) return;
  control.setAttribute('aria-busy', 'true');
  try {
    await job();
  } finally {
    control.removeAttribute('aria-busy');
  }
}

/**
 * A button that is locked while its job runs, and shows a refusal as a toast.
 * @param {Child} label
 * @param {(origin: Element) => unknown} job It is given the button.
 * @param {string} [style]
 * @param {Attributes} [attributes]
 */
export function button(label, job, style, attributes) {
  const onclick = (/** @type {Event} */ event) => {
    const element = /** @type {Element} */ (event.currentTarget); // patch() may have given this handler to another
    whileLocked(element, () => job(element)).catch((error) => {
      const refusal = asRefusal(error);
      if (!refusal.toldElsewhere) toast(refusal.message, 'bad');
    });
  };
  return h('button', { type: 'button', class: style, onclick, ...attributes }, label);
}

const toasts = document.body.appendChild(h('div', { class: 'toasts', 'aria-live': 'polite' }));

/**
 * @param {string} text
 * @param {'good' | 'bad'} [tone]
 */
export function toast(text, tone = 'good') {
  const element = h('p', { class: `toast ${tone}`, role: tone === 'bad' && 'alert' }, icon(tone === 'good' ? 'check' : 'alert'), text);
  fill(toasts, element);
  setTimeout(() => element.remove(), tone === 'good' ? 3000 : 5000);
}

/**
 * @param {...([string, Child] | false | undefined | '' | 0)} pairs
 */
export function facts(...pairs) {
  return h('dl', { class: 'facts' }, pairs.map((pair) => pair && h('div', {}, h('dt', {}, pair[0]), h('dd', {}, pair[1]))));
}

/**
 * A row of links that each set one value of the query.
 * @param {Place} place
 * @param {string} name
 * @param {string} label
 * @param {[string | number, string][]} choices
 */
export function chips({ path, query }, name, label, choices) {
  return h('nav', { class: 'chips', 'aria-label': label }, choices.map(([value, text]) => h('a', {
    href: `#${path}${queryString({ [name]: value })}`, 'aria-current': String(value) === (query[name] ?? '') && 'true',
  }, text)));
}
