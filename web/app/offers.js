import { asRefusal, get, request } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { inPlace } from '../shared/follow.js';
import { t } from '../shared/language.js';
import { isLive, statusName } from '../shared/order.js';
import { askForLogin, token } from '../shared/session.js';
import { button, empty } from '../shared/ui.js';
import { buyLabel, flashSale, paused, phaseName, phaseOf, runningFirst, voucherCard } from '../shared/voucher.js';
import { buy } from './buy.js';

/**
 * A shop's vouchers in the order of their cards, and the buyer's orders there, unless they could not be read.
 * @typedef {{vouchers: Voucher[], orders?: Order[]}} Offers
 */

/**
 * @param {string} shopId
 * @param {Offers | undefined} shown
 * @param {boolean} prompted
 * @returns {Promise<Offers>}
 */
export async function loadOffers(shopId, shown, prompted) {
  /** @type {Voucher[]} */
  const listed = await get(`voucher/list/${shopId}`);
  // A voucher that is paused leaves the list. Its card stays, or those below it would move.
  const ids = new Set(listed.map(({ id }) => id));
  const gone = shown?.vouchers.filter(({ id }) => !ids.has(id)).map((v) => ({ ...v, status: paused })) ?? [];
  const vouchers = inPlace(shown?.vouchers, runningFirst([...listed, ...gone]));
  // The list comes from the server's memory, but orders from SQL, which a waiting crowd must not poll.
  // Nobody gains a unit while the stock stands still. Orders are read second, so that they account for that stock.
  const unchanged = !prompted && JSON.stringify(vouchers) === JSON.stringify(shown?.vouchers);
  if (unchanged && shown?.orders && !vouchers.some((v) => heldOrder(v, shown.orders))) return shown;
  const orders = token() && vouchers.some((v) => v.type === flashSale) ? await myOrders(shopId).catch((error) => void asRefusal(error)) : [];
  return { vouchers, orders };
}

/** @param {string} shopId */
async function myOrders(shopId) {
  /** @type {Order[]} */
  const orders = [];
  for (let current = 1; ; current++) {
    // A login that has expired leaves the shop open to look at.
    const { data, total } = await request('GET', 'voucher-order/of/me', { query: { shopId, current, size: 100 }, login: token() });
    if (orders.push(...data) >= total || !data.length) return orders;
  }
}

/**
 * @param {Voucher} voucher
 * @param {Order[] | undefined} orders
 */
const heldOrder = ({ id, type }, orders) => (type === flashSale ? orders?.find((order) => order.voucherId === id && isLive(order)) : undefined);

/** @param {Offers} offers */
export const drawOffers = ({ vouchers, orders }) => h('div', { class: 'tiles offers' },
  vouchers.length ? vouchers.map((voucher) => offer(voucher, orders)) : empty(t('本店暂时没有优惠券', 'This shop has no vouchers just now')));

/**
 * @param {Voucher} voucher
 * @param {Order[] | undefined} orders
 */
function offer(voucher, orders) {
  const [held, phase] = [heldOrder(voucher, orders), phaseOf(voucher)];
  if (held) {
    const link = h('a', { class: 'button primary', href: `#/orders/${held.id}` }, t('我的订单', 'Your order'));
    return voucherCard(voucher, link, statusName(held.status));
  }
  if (phase === 'upcoming' && !token()) {
    return voucherCard(voucher, button(t('先登录', 'Log in first'), () => askForLogin(), 'primary'), t('开抢前请登录', 'before it opens'));
  }
  const mayHold = !orders && token() && phase !== 'upcoming';
  const label = phase === 'open' ? buyLabel(voucher) : mayHold ? t('查询中…', 'Checking…') : phaseName(voucher);
  // The buyer waits for as long as they stay with the list, whatever becomes of this button.
  const press = (/** @type {Element} */ origin) => buy(voucher, orders?.filter((order) => order.voucherId === voucher.id), origin.closest('.offers') ?? origin);
  // Its key makes it the same button when the sale opens, so that the first tap counts, and a new one when the price changes.
  return voucherCard(voucher, button(label, press, 'primary', { disabled: phase !== 'open', 'data-key': voucher.payValue }));
}
