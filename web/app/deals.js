// The flash sales of all shops. Their cards only lead to the vouchers' pages, so these lists never read anyone's orders.
import { getPage } from '../shared/api.js';
import { nearDay } from '../shared/clock.js';
import { h } from '../shared/dom.js';
import { follow, inPlace } from '../shared/follow.js';
import { minute } from '../shared/format.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { pager } from '../shared/paging.js';
import { badge, heading } from '../shared/ui.js';
import { buyLabel, isDraw, phaseName, phaseOf, prices, stockLeft, timing, voucherClock } from '../shared/voucher.js';

/** @typedef {'running' | 'coming'} Phase */
/** @typedef {import('../shared/paging.js').Page<Deal>} Deals */

const pageSize = 20;
/** More than a whole series, so that one request is mostly enough. */
const readSize = 40;

export const dealTitles = { running: t('正在抢购', 'On now'), coming: t('即将开抢', 'Opens next') };

const nothing = {
  running: t('现在没有正在进行的秒杀。', 'No flash sale is on just now.'),
  coming: t('还没有新的场次，过一会儿再来看看。', 'Nothing more is planned yet. Look again soon.'),
};

/**
 * Loads a page on which a series counts once. The server's pages count each sale, so they are read from the first.
 * @param {Phase} phase
 * @param {{current: number, size: number}} page
 * @param {Deals | undefined} shown
 * @returns {Promise<Deals>}
 */
export async function loadDeals(phase, { current: wanted, size }, shown) {
  /** @type {Map<number, Deal>} */
  const nearest = new Map();
  for (let read = 0, total = 1; read * readSize < total && nearest.size <= wanted * size;) {
    const reply = await getPage('voucher/deals', { phase, current: ++read, size: readSize });
    total = reply.total ?? 0;
    for (const deal of reply.data) if (!nearest.has(deal.seriesId ?? deal.id)) nearest.set(deal.seriesId ?? deal.id, deal);
  }
  const current = Math.max(1, Math.min(wanted, Math.ceil(nearest.size / size)));
  const rows = [...nearest.values()].slice((current - 1) * size, current * size);
  // A sale that sells out would jump to the end. Coming sales never overtake each other.
  return { rows: phase === 'running' ? inPlace(shown?.rows, rows) : rows, current, more: nearest.size > current * size };
}

/**
 * @param {Phase} phase
 * @returns {import('../shared/router.js').View}
 */
export const dealsView = (phase) => async (place) => [
  heading(dealTitles[phase], { back: '#/' }),
  await follow({
    load: (/** @type {Deals | undefined} */ shown) => loadDeals(phase, { current: Math.floor(Number(place.query.current)) || 1, size: pageSize }, shown),
    draw: (page) => [drawDeals(phase, page), pager(place, page)],
    clock: (page) => page.rows.map(voucherClock),
    crowded: true,
  }),
];

/**
 * @param {Phase} phase
 * @param {Deals} page
 */
export const drawDeals = (phase, { rows }) => (rows.length ? h('div', { class: 'deals' }, rows.map(dealCard)) : h('p', { class: 'no-deals' }, nothing[phase]));

/** @param {Deal} deal */
function dealCard(deal) {
  const phase = phaseOf(deal);
  const invitation = phase === 'upcoming' ? opening(deal) : phase === 'open' ? buyLabel(deal) : phaseName(deal);
  return h('a', { class: 'deal', href: `#/voucher/${deal.id}`, 'data-key': deal.id, 'data-phase': phase },
    h('div', { class: 'what' }, h('h3', {}, deal.title), h('p', { class: 'muted' }, icon('shop'), h('span', {}, deal.shopName)),
      h('p', { class: 'marks' }, isDraw(deal) && badge('info', t('抽签', 'Draw')),
        deal.seriesId && badge('warn', isDraw(deal) ? t('定期举行', 'Repeats') : t('定期开抢', 'Repeats')), deal.allBranches && badge('plain', t('门店通用', 'All branches')))),
    h('div', { class: 'offer' }, prices(deal), h('span', { class: 'pill' }, invitation)),
    h('p', { class: 'foot' }, h('span', { role: 'timer' }, timing(deal)), h('span', {}, stockLeft(deal))));
}

/**
 * When a sale opens, as in "tomorrow 10:00".
 * @param {Voucher} sale
 */
export function opening({ beginTime = '' }) {
  const [date, time] = minute(beginTime).split(' ');
  return `${nearDay(date) ?? date} ${time}`;
}
