import { asRefusal, queryString, Refusal } from './api.js';
import { syncClock } from './clock.js';
import { fill, h } from './dom.js';
import { t } from './language.js';
import { loginView } from './login.js';
import { takeTokenFromAddress } from './session.js';
import { failure, heading, loading } from './ui.js';

/** @typedef {(place: Place) => Promise<Child>} View */
/** @typedef {{name: string, routes: Record<string, View>, onShow: (place: Place, loggingIn: boolean) => void}} Site */

/** Where views appear. */
export const main = h('main');

/** @type {Site} */
let site;

// Counts renderings, so that a slow view cannot replace a later one.
let turn = 0;

/**
 * Shows the view that the address's fragment names, now and whenever it changes.
 * @param {Site} settings A route looks like "/shop/:id", where a :part is a number.
 */
export function startRouter(settings) {
  site = settings;
  addEventListener('hashchange', () => render(true));
  addEventListener('loginneeded', (event) => {
    turn++;
    show(loginView(site.name, /** @type {CustomEvent<boolean>} */ (event).detail, () => render(true)), true, true);
  });
  // A device that slept has lost track of the server's clock. If this fails, the next view tries again.
  document.addEventListener('visibilitychange', () => document.hidden || syncClock().catch(asRefusal));
  render(true);
}

/** Loads the current view again, leaving the old one up meanwhile. */
export const refresh = () => render(false);

/**
 * @param {string} path
 * @param {import('./api.js').Query} [query]
 */
export function go(path, query = {}) {
  history.pushState(null, '', `#${path}${queryString(query)}`);
  return render(true);
}

/**
 * Makes a view stand for another, without a step in the history.
 * @param {string} path
 */
export function redirect(path) {
  history.replaceState(null, '', `#${path}`);
  render(true);
  return null;
}

/** @returns {Place} */
function here() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/);
  return { path: path || '/', params: {}, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {Place} place */
async function load(place) {
  await syncClock();
  for (const [pattern, view] of Object.entries(site.routes)) {
    const match = new RegExp(`^${pattern.replace(/:(\w+)/g, '(?<$1>\\d+)')}$`).exec(place.path);
    if (match) return view({ ...place, params: { ...match.groups } });
  }
  throw new Refusal('not_found', t('页面不存在', 'There is no such page'));
}

/** @param {boolean} arriving */
async function render(arriving) {
  takeTokenFromAddress();
  const mine = ++turn;
  main.setAttribute('aria-busy', 'true');
  if (arriving) fill(main, loading());
  const view = await load(here()).catch((error) => [
    heading(t('无法打开此页', 'This page did not open'), { back: '#/' }), failure(asRefusal(error).message, refresh),
  ]);
  if (mine === turn) show(view, arriving, false);
}

/**
 * @param {Child} view
 * @param {boolean} arriving
 * @param {boolean} loggingIn
 */
function show(view, arriving, loggingIn) {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  fill(main, view);
  main.removeAttribute('aria-busy');
  site.onShow(here(), loggingIn);
  const title = main.querySelector('h1');
  document.title = title ? `${title.textContent} · ${site.name}` : site.name;
  if (arriving) scrollTo(0, 0);
  /** @type {HTMLElement | null} */
  const first = main.querySelector('[data-focus]') ?? title;
  first?.focus({ preventScroll: true });
}
