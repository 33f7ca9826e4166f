// A voucher's own page, to which shared links and posters lead.
import { asRefusal, get } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { follow } from '../shared/follow.js';
import { t } from '../shared/language.js';
import { empty, heading, notice } from '../shared/ui.js';
import { paused, phaseOf, voucherClock } from '../shared/voucher.js';
import { opening } from './deals.js';
import { withOrders } from './holdings.js';
import { drawOffers } from './offers.js';
import { chainBalanceNote, loadPlaces, placesCard } from './places.js';
import { nearestSales } from './series.js';
import { shareCard } from './share.js';

/**
 * @typedef {object} Found
 * @property {Voucher} voucher
 * @property {import('./holdings.js').Offers} offers
 * @property {Shop[]} places
 * @property {Voucher[]} listed The shop's list, once this sale of a series can no longer be bought.
 */
/** @typedef {Found | null} State Null while the voucher has never been there. Polls go on, since it may be resumed. */

/** @param {Place} place */
export const voucherView = ({ params: { id } }) => follow({
  load: (/** @type {State | undefined} */ shown, prompted) => load(id, shown ?? undefined, prompted),
  draw: (state) => (state ? draw(state) : notOnSale()),
  clock: (state) => state && [voucherClock(state.voucher), nextSale(state)?.id],
  crowded: true,
  partial: (state) => !!state && !state.offers.orders,
});

/**
 * @param {string} id
 * @param {Found | undefined} shown
 * @param {boolean} prompted
 * @returns {Promise<State>}
 */
async function load(id, shown, prompted) {
  /** @type {Voucher | undefined} */
  const voucher = await get(`voucher/${id}`).catch((error) => {
    if (asRefusal(error).code !== 'not_found') throw error;
    // To buyers, a paused voucher does not exist.
    return shown && { ...shown.voucher, status: paused };
  });
  if (!voucher) return null;
  const [offers, places, listed] = await Promise.all([
    withOrders([voucher], shown?.offers, prompted),
    shown && shown.voucher.allBranches === voucher.allBranches ? shown.places : loadPlaces(voucher),
    voucher.seriesId && whyClosed(voucher) ? get(`voucher/list/${voucher.shopId}`) : [],
  ]);
  return { voucher, offers, places, listed };
}

/** @param {Voucher} voucher */
const whyClosed = (voucher) => ({
  ended: t('本场已结束。', 'This sale has ended.'),
  soldOut: t('本场已抢光。', 'This sale is sold out.'),
  paused: t('商家暂停了销售，请稍后再来看看。', 'The shop has paused this voucher. Please look again later.'),
  upcoming: '',
  open: '',
})[phaseOf(voucher)];

/** @param {Found} state */
function nextSale({ voucher, listed }) {
  const { open, coming } = nearestSales(listed.filter(({ id }) => id !== voucher.id), voucher.seriesId);
  return open ?? coming;
}

/** @param {Found} state */
function draw(state) {
  const { voucher, offers, places } = state;
  const [shop] = places;
  return [
    heading(voucher.title, { back: '#/', note: h('a', { href: `#/shop/${shop.id}` }, shop.name) }),
    h('div', { class: 'voucher-page' },
      h('div', { class: 'stack' }, standing(state), drawOffers(offers, { linked: false }), places.length > 1 && voucher.payValue > 0 && chainBalanceNote(shop)),
      h('div', { class: 'stack' }, placesCard(places), shareCard(voucher))),
  ];
}

/**
 * A poster stays up for longer than the one sale that it points at, so a closed sale leads on.
 * @param {Found} state
 */
function standing(state) {
  const [{ voucher }, why, next] = [state, whyClosed(state.voucher), nextSale(state)];
  if (!why) return null;
  if (!next) return notice('plain', [why, ' ', h('a', { href: `#/shop/${voucher.shopId}` }, t('看看本店其他优惠', 'See the shop’s other vouchers'))]);
  const when = phaseOf(next) === 'open' ? t('另一场正在进行。', 'Another is on now.') : t(`下一场${opening(next)} 开抢。`, `The next opens ${opening(next)}.`);
  return h('div', { class: 'notice info next-sale' }, h('p', {}, why, h('br'), when),
    h('a', { class: 'button primary', href: `#/voucher/${next.id}` }, t('去下一场', 'Go to the next sale')));
}

const notOnSale = () => [
  heading(t('这张券暂时不在售', 'This voucher is not on sale just now'), { back: '#/' }),
  empty(t('商家可能暂停了销售，也可能是链接有误。已买到的券不受影响。', 'The shop may have paused it, or the link may be wrong. Vouchers that you already have are not affected.'),
    h('a', { class: 'button primary', href: '#/' }, t('看看其他优惠', 'See what is on now'))),
];
