import { asRefusal, queryString } from './api.js';
import { fill, h } from './dom.js';
import { count } from './format.js';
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
 * A part of a view that loads, fails and reloads by itself.
 * @param {() => Promise<Child>} load
 */
export function region(load) {
  const element = h('div', { class: 'stack' }, loading());
  const reload = async () => {
    fill(element, await load().catch((error) => failure(asRefusal(error).message, reload)));
  };
  reload();
  return { element, reload };
}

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
 * @param {() => unknown} job
 * @param {string} [style]
 */
export function button(label, job, style) {
  const element = h('button', { type: 'button', class: style }, label);
  element.addEventListener('click', () => whileLocked(element, job).catch((error) => {
    const refusal = asRefusal(error);
    if (refusal.code !== 'unauthorized') toast(refusal.message, 'bad');
  }));
  return element;
}

const toasts = document.body.appendChild(h('div', { class: 'toasts', 'aria-live': 'polite' }));

/**
 * @param {string} text
 * @param {'good' | 'bad'} [tone]
 */
export function toast(text, tone = 'good') {
  const element = h('p', { class: `toast ${tone}` }, icon(tone === 'good' ? 'check' : 'alert'), text);
  fill(toasts, element);
  setTimeout(() => element.remove(), tone === 'good' ? 3500 : 8000);
}

/**
 * @param {...([string, Child] | false | undefined | '' | 0)} pairs
 */
export function facts(...pairs) {
  return h('dl', { class: 'facts' }, pairs.map((pair) => pair && h('div', {}, h('dt', {}, pair[0]), h('dd', {}, pair[1]))));
}

/**
 * Links to the pages before and after. Without a total, a full page is taken to have a next one.
 * @param {Place} place
 * @param {{size: number, shown: number, total?: number}} list
 */
export function pager({ path, query }, { size, shown, total }) {
  const current = Number(query.current) || 1;
  const more = total === undefined ? shown === size : current * size < total;
  if (current === 1 && !more) return null;
  /** @type {(page: number, exists: boolean, ...label: Child[]) => Child} */
  const link = (page, exists, ...label) => (exists
    ? h('a', { class: 'button', href: `#${path}${queryString({ ...query, current: page })}` }, label)
    : h('button', { type: 'button', disabled: true }, label));
  const where = total === undefined ? current : `${count(current)} / ${count(Math.max(1, Math.ceil(total / size)))}`;
  return h('nav', { class: 'pager', 'aria-label': t('翻页', 'Pages') },
    link(current - 1, current > 1, icon('back'), t('上一页', 'Previous')),
    h('span', { class: 'muted' }, where),
    link(current + 1, more, t('下一页', 'Next'), icon('next')));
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
