// Which units of a flash sale a buyer holds, and which one they would buy next.
import { asRefusal, request } from '../shared/api.js';
import { isLive } from '../shared/order.js';
import { token } from '../shared/session.js';
import { flashSale } from '../shared/voucher.js';

/**
 * Vouchers in the order of their cards, and the buyer's orders of them, unless those could not be read.
 * @typedef {{vouchers: Voucher[], orders?: Order[]}} Offers
 */

/**
 * All of the buyer's orders that match, newest first.
 * @param {import('../shared/api.js').Query} query
 * @param {import('../shared/api.js').Options} options
 */
export async function myOrders(query, options) {
  /** @type {Order[]} */
  const orders = [];
  for (let current = 1; ; current++) {
    const { data, total } = await request('GET', 'voucher-order/of/me', { ...options, query: { ...query, current, size: 100 } });
    if (orders.push(...data) >= total || !data.length) return orders;
  }
}

/**
 * Adds the buyer's orders to vouchers that have just been read.
 * @param {Voucher[]} vouchers
 * @param {Offers | undefined} shown
 * @param {boolean} prompted
 * @returns {Promise<Offers>}
 */
export async function withOrders(vouchers, shown, prompted) {
  // Vouchers are cheap to poll, but orders come from SQL, which a waiting crowd must leave alone.
  // Nobody gains a unit while the stock stands still. Orders are read second, so that they account for that stock.
  const unchanged = !prompted && shown && standStill(shown.vouchers, vouchers);
  if (unchanged && shown.orders && !vouchers.some((v) => holding(v, shown.orders).held.length)) return { ...shown, vouchers };
  const sales = token() ? vouchers.filter((v) => v.type === flashSale) : [];
  // At a branch, the orders of the chain's vouchers are the head shop's.
  const shopIds = [...new Set(sales.map((v) => v.shopId))];
  const voucherId = sales.length === 1 ? sales[0].id : undefined;
  // A login that has expired leaves the vouchers open to look at.
  const orders = await Promise.all(shopIds.map((shopId) => myOrders({ shopId, voucherId }, { login: token() })))
    .then((lists) => lists.flat(), (error) => void asRefusal(error));
  return { vouchers, orders };
}

/**
 * A line that grows gives nobody a unit. One that shrinks may have, though the stock is as it was.
 * @param {Voucher[]} before
 * @param {Voucher[]} after
 */
function standStill(before, after) {
  const apartFromLines = (/** @type {Voucher[]} */ vouchers) => JSON.stringify(vouchers, (name, value) => (name === 'waiting' ? undefined : value));
  return apartFromLines(before) === apartFromLines(after) && after.every(({ waiting = 0 }, i) => waiting >= (before[i].waiting ?? 0));
}

/**
 * How many more of the buyer's orders of a sale may go back before it refuses them.
 * @param {Voucher} voucher
 * @param {Order[]} [orders]
 */
export const cancelsLeft = ({ id, maxCancels = Infinity }, orders = []) => maxCancels - orders.filter((order) => order.voucherId === id && !isLive(order)).length;

/**
 * A server or a stored attempt of an earlier release names no unit, since there was only one.
 * @param {{unit?: number}} of
 */
export const unitOf = ({ unit = 1 }) => unit;

/**
 * The buyer's live orders of a flash sale, how many more they may place, and the lowest unit that they lack.
 * @param {Voucher} voucher
 * @param {Order[]} [orders]
 */
export function holding({ id, type, mode, limitPerBuyer = 1 }, orders = []) {
  const held = orders.filter((order) => type === flashSale && order.voucherId === id && isLive(order)).sort((a, b) => unitOf(a) - unitOf(b));
  let nextUnit = 1;
  for (const order of held) if (unitOf(order) === nextUnit) nextUnit++;
  return { held, more: Math.max(0, (mode === 'draw' ? 1 : limitPerBuyer) - held.length), nextUnit };
}
