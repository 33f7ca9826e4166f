// All of a buyer's waiting lists and draws. It is the only way to a paused sale's line, which no shop lists.
import { getPage, needLogin } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { follow, seldom } from '../shared/follow.js';
import { count, minute } from '../shared/format.js';
import { t } from '../shared/language.js';
import { payDeadline, unpaid } from '../shared/order.js';
import { loadPage, pager } from '../shared/paging.js';
import { badge, empty, heading } from '../shared/ui.js';
import { myOrders } from './holdings.js';
import { isInLine } from './line.js';

/** @typedef {{page: import('../shared/paging.js').Page<MyLine>, toPay: Order[]}} State */

const whileInLine = { every: 5000, longestPause: 15_000 };
const title = t('我的候补与抽签', 'My lines and draws');

export const myLinesLink = () => h('a', { class: 'button', href: '#/lines' }, title);

/** @param {Place} place */
export async function myLinesView(place) {
  needLogin();
  return [
    heading(title, { back: '#/orders' }),
    await follow({
      load: () => load(place),
      draw: ({ page, toPay }) => [
        page.rows.length ? h('div', { class: 'card lines' }, page.rows.map((line) => row(line, toPay.find(({ id }) => id === line.orderId))))
          : empty(t('你还没有参加候补或抽签', 'You have not joined a waiting list or a draw'), h('a', { class: 'button', href: '#/' }, t('去逛逛', 'See what is on now'))),
        pager(place, page),
      ],
      every: seldom,
      crowded: true,
      pace: ({ page }) => (page.rows.some(isInLine) ? whileInLine : undefined),
    }),
  ];
}

/**
 * @param {Place} place
 * @returns {Promise<State>}
 */
async function load(place) {
  const page = await loadPage(place, (query) => getPage('line/of/me', query));
  return { page, toPay: page.rows.some((line) => line.orderId) ? await myOrders({ status: unpaid }, {}) : [] };
}

/**
 * @param {MyLine} line
 * @param {Order | undefined} toPay
 */
function row(line, toPay) {
  const deadline = toPay && payDeadline(toPay);
  return h('a', { href: toPay ? `#/orders/${toPay.id}` : `#/voucher/${line.voucherId}?from=lines`, 'data-key': `${line.voucherId} ${!!toPay}` },
    h('div', {}, h('strong', {}, line.title),
      h('p', { class: 'muted' }, `${line.mode === 'draw' ? t('抽签', 'Draw') : t('候补', 'Waiting list')} · ${line.joinTime.slice(0, 10)}`),
      deadline && h('p', { class: 'due' }, t(`请在 ${minute(deadline)} 前支付`, `Pay by ${minute(deadline)}`))),
    h('div', { class: 'tail' }, toPay ? badge('warn', t('去支付', 'Pay now')) : stateBadge(line), line.paused && isInLine(line) && badge('warn', t('已暂停', 'Paused'))));
}

/** @param {MyLine} line */
const stateBadge = ({ state, position = 0, mode }) => ({
  entered: badge('info', t('等待开奖', 'Entered')),
  waiting: badge('info', t(`第 ${count(position)} 位`, `No. ${count(position)} in line`)),
  won: badge('good', mode === 'draw' ? t('已中签', 'Won') : t('已轮到', 'Your turn came')),
  lost: badge('plain', t('未轮到', 'No unit')),
})[state];
