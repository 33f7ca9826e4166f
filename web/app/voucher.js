// A voucher's own page, to which shared links and posters lead.
import { asRefusal, get } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { drawCard } from '../shared/draw.js';
import { follow } from '../shared/follow.js';
import { t } from '../shared/language.js';
import { checkClock } from '../shared/lot-check.js';
import { isLive } from '../shared/order.js';
import { empty, heading, notice } from '../shared/ui.js';
import { isDraw, paused, phaseOf, voucherClock } from '../shared/voucher.js';
import { opening } from './deals.js';
import { notedEntry } from './entry-notes.js';
import { withOrders } from './holdings.js';
import { lineCard, timeToPay } from './line-card.js';
import { isInLine, loadLine } from './line.js';
import { drawOffers } from './offers.js';
import { chainBalanceNote, loadPlaces, placesCard } from './places.js';
import { loadReminder, reminderCard } from './reminder.js';
import { nearestSales } from './series.js';
import { shareCard } from './share.js';

/**
 * @typedef {object} Found
 * @property {Voucher} voucher
 * @property {import('./holdings.js').Offers} offers
 * @property {Shop[]} places
 * @property {Voucher[]} listed The shop's list, once this sale of a series can no longer be bought.
 * @property {Reminder} [reminder]
 */
/**
 * @typedef {object} State
 * @property {number} id
 * @property {Found} [found] Nothing while the voucher has never been there. Polls go on, since it may be resumed.
 * @property {import('./line.js').Line} line
 * @property {Order} [won] The order that the line has given the buyer.
 */

/** @param {Place} place */
export const voucherView = ({ params, query }) => follow({
  load: (/** @type {State | undefined} */ shown, prompted) => load(Number(params.id), shown, prompted, query.from === 'lines'),
  draw: (state) => (state.found ? draw(state, state.found) : notOnSale(state)),
  clock: ({ found, won }) => [found && [voucherClock(found.voucher), nextSale(found)?.id], timeToPay(won), checkClock()],
  crowded: true,
  partial: ({ found }) => !!found && !found.offers.orders,
});

/**
 * @param {number} id
 * @param {State | undefined} shown
 * @param {boolean} prompted
 * @param {boolean} joined
 * @returns {Promise<State>}
 */
async function load(id, shown, prompted, joined) {
  /** @type {Voucher | undefined} */
  const voucher = await get(`voucher/${id}`).catch((error) => {
    if (asRefusal(error).code !== 'not_found') throw error;
    // To buyers, a paused voucher does not exist.
    return shown?.found && { ...shown.found.voucher, status: paused };
  });
  const line = await loadLine(id, voucher, shown?.line, { prompted, joined });
  const orderId = line.place?.orderId;
  if (!voucher) return { id, line, won: orderId ? await get(`voucher-order/${orderId}`) : undefined };
  const found = await loadFound(voucher, shown?.found, prompted || orderId !== shown?.line.place?.orderId);
  return { id, found, line, won: found.offers.orders?.find((order) => order.id === orderId) };
}

/**
 * @param {Voucher} voucher
 * @param {Found | undefined} shown
 * @param {boolean} prompted
 * @returns {Promise<Found>}
 */
async function loadFound(voucher, shown, prompted) {
  const [offers, places, listed, reminder] = await Promise.all([
    withOrders([voucher], shown?.offers, prompted),
    shown && shown.voucher.allBranches === voucher.allBranches ? shown.places : loadPlaces(voucher),
    voucher.seriesId && whyClosed(voucher) ? get(`voucher/list/${voucher.shopId}`) : [],
    !prompted && shown && shown.voucher.beginTime === voucher.beginTime ? shown.reminder : loadReminder(voucher),
  ]);
  return { voucher, offers, places, listed, reminder };
}

/** @param {Voucher} voucher */
const whyClosed = (voucher) => ({
  ended: isDraw(voucher) ? t('报名已截止。', 'Entries have closed.') : t('本场已结束。', 'This sale has ended.'),
  soldOut: t('本场已抢光。', 'This sale is sold out.') + (voucher.waitlist ? t('退回的券按候补顺序发放。', ' Units that come back go to its waiting list, in turn.') : ''),
  paused: t('商家暂停了销售，请稍后再来看看。', 'The shop has paused this voucher. Please look again later.'),
  withdrawn: t('商家已下架这张券。', 'The shop has withdrawn this voucher.'),
  upcoming: '',
  open: '',
})[phaseOf(voucher)];

/** @param {Found} state */
function nextSale({ voucher, listed }) {
  const { open, coming } = nearestSales(listed.filter(({ id }) => id !== voucher.id), voucher.seriesId);
  return open ?? coming;
}

/**
 * @param {State} state
 * @param {Found} found
 */
function draw(state, found) {
  const { voucher, offers, places, reminder } = found;
  const [shop] = places;
  // Someone who waits, or has a unit to pay for, is not sent elsewhere.
  const engaged = isInLine(state.line.place) || (state.won && isLive(state.won));
  return [
    heading(voucher.title, { back: '#/', note: h('a', { href: `#/shop/${shop.id}` }, shop.name) }),
    h('div', { class: 'voucher-page' },
      h('div', { class: 'stack' }, lineCard({ ...state, voucher }), !engaged && standing(found), drawOffers(offers, state.line),
        places.length > 1 && voucher.payValue > 0 && chainBalanceNote(shop), reminderCard(voucher, reminder), lotCard(state)),
      h('div', { class: 'stack' }, placesCard(places), shareCard(voucher))),
  ];
}

/** @param {State} state */
const lotCard = ({ id, found, line }) => line.draw
  && drawCard({ voucherId: id, draw: line.draw, ticket: line.place?.ticket, noted: notedEntry(id) }, found?.voucher.endTime);

/**
 * A poster stays up for longer than the one sale that it points at, so a closed sale leads on.
 * @param {Found} state
 */
function standing(state) {
  const [{ voucher }, why, next] = [state, whyClosed(state.voucher), nextSale(state)];
  if (!why) return null;
  if (!next) return notice('plain', [why, ' ', h('a', { href: `#/shop/${voucher.shopId}` }, t('看看本店其他优惠', 'See the shop’s other vouchers'))]);
  const when = phaseOf(next) === 'open' ? t('另一场正在进行。', 'Another is on now.') : t(`下一场${opening(next)} ${isDraw(next) ? '开始报名' : '开抢'}。`, `The next opens ${opening(next)}.`);
  return h('div', { class: 'notice info next-sale' }, h('p', {}, why, h('br'), when),
    h('a', { class: 'button primary', href: `#/voucher/${next.id}` }, t('去下一场', 'Go to the next sale')));
}

/** @param {State} state */
const notOnSale = (state) => [
  heading(t('这张券暂时不在售', 'This voucher is not on sale just now'), { back: '#/' }),
  state.line.place || state.line.draw ? h('div', { class: 'stack' }, lineCard(state), lotCard(state))
    : empty(t('商家可能已暂停或下架，也可能是链接有误。已买到的券请在“订单”中查看。', 'The shop may have paused or withdrawn it, or the link may be wrong. Any that you bought are under Orders.'),
      h('a', { class: 'button primary', href: '#/' }, t('看看其他优惠', 'See what is on now'))),
];
