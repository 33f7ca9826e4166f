import { h } from '../shared/dom.js';
import { follow } from '../shared/follow.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { searchForm } from '../shared/search.js';
import { heading } from '../shared/ui.js';
import { voucherClock } from '../shared/voucher.js';
import { dealTitles, drawDeals, loadDeals } from './deals.js';
import { shopDirectory, shopsView } from './shops.js';

/** @type {import('./deals.js').Phase[]} */
const phases = ['running', 'coming'];
/** Few enough that the shops are not far below. It fills rows of two or three. */
const firstFew = { current: 1, size: 6 };

/** @param {Place} place */
export async function homeView(place) {
  const atShops = { ...place, path: '/shops' };
  // The shops were once the home page, and bookmarks of a search or a type still lead here.
  if (['name', 'typeId', 'current'].some((name) => place.query[name])) return shopsView(atShops);
  const [deals, shops] = await Promise.all([follow({
    load: (/** @type {import('./deals.js').Deals[] | undefined} */ shown) => Promise.all(phases.map((phase, i) => loadDeals(phase, firstFew, shown?.[i]))),
    draw: (pages) => phases.map((phase, i) => section(phase, pages[i])),
    clock: (pages) => pages.flatMap((page) => page.rows.map(voucherClock)),
    crowded: true,
  }), shopDirectory(atShops)]);
  return [
    h('div', { class: 'lead' }, heading(t('限时优惠', 'Deals')), searchForm(atShops, t('搜索店名', 'Search for a shop'))),
    deals,
    h('h2', { class: 'section' }, t('店铺', 'Shops')),
    shops,
  ];
}

/**
 * @param {import('./deals.js').Phase} phase
 * @param {import('./deals.js').Deals} page
 */
const section = (phase, page) => h('section', { class: `stack ${phase}` },
  h('div', { class: 'actions between' }, h('h2', { class: 'section' }, dealTitles[phase]),
    page.more && h('a', { class: 'with-icon', href: `#/deals/${phase}` }, t('查看全部', 'See all'), icon('next'))),
  drawDeals(phase, page));
