import { asRefusal, needLogin, quickTimeout, Refusal } from '../shared/api.js';
import { defineAction } from '../shared/attempts.js';
import { confirm } from '../shared/dialog.js';
import { h } from '../shared/dom.js';
import { money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { isLive } from '../shared/order.js';
import { go } from '../shared/router.js';
import { toast } from '../shared/ui.js';
import { flashSale } from '../shared/voucher.js';
import { holding, myOrders, unitOf } from './holdings.js';

/**
 * A voucher at the price on screen.
 * @typedef {Pick<Voucher, 'id' | 'shopId' | 'title' | 'payValue'> & {unit?: number, earlier?: string[]}} Purchase
 *   `unit` is fixed at the press, so that no retry can buy another.
 *   `earlier` is the IDs of the orders of it that the buyer had before, if those are known.
 */

/** @type {Omit<import('../shared/attempts.js').Action<Purchase>, 'name' | 'request'>} */
const purchase = {
  describe: ({ title, payValue, unit = 1 }) => {
    const what = unit > 1 ? t(`第 ${unit} 份“${title}”`, `no. ${unit} of “${title}”`) : `“${title}”`;
    return payValue ? t(`以 ${money(payValue)} 下单${what}`, `Ordering ${what} at ${money(payValue)}`) : t(`领取${what}`, `Claiming ${what}`);
  },
  subject: ({ id }) => id,
  sequel: (_, outcome) => outcome.done && h('a', { href: `#/orders/${outcome.result}` }, t('查看订单', 'See the order')),
};

const buyOrdinary = defineAction({
  ...purchase,
  name: 'buy',
  addsUp: true,
  request: ({ id, payValue }) => ({ path: 'voucher-order', query: { payValue }, body: { voucherId: id } }),
});

const grab = defineAction({
  ...purchase,
  name: 'grab',
  addsUp: (earlier, next) => unitOf(earlier) !== unitOf(next),
  request: ({ id, payValue, unit }) => ({ path: `voucher-order/seckill/${id}`, query: { payValue, unit } }),
  find: async (input) => {
    const orders = await myOrders({ voucherId: input.id }, { timeout: quickTimeout });
    const placed = orders.find((order) => isLive(order) && unitOf(order) === unitOf(input))
      // A new order that has been cancelled since no longer names its unit. It counts, or asking again could place another.
      ?? orders.find((order) => !isLive(order) && input.earlier?.includes(order.id) === false);
    return placed ? { done: true, result: placed.id } : { done: false };
  },
});

/**
 * Orders a voucher, and opens the order. Of a flash sale, it orders the lowest unit that the screen shows as not held.
 * @param {Voucher} voucher
 * @param {Order[] | undefined} orders The buyer's orders of it.
 * @param {Element} origin
 * @returns {Promise<void>}
 */
export async function buy(voucher, orders, origin) {
  needLogin();
  const { id, shopId, type, title, payValue, limitPerBuyer = 1 } = voucher;
  const input = { id, shopId, title, payValue, unit: holding(voucher, orders).nextUnit, earlier: orders?.map((order) => order.id) };
  try {
    const orderId = await (type === flashSale ? grab : buyOrdinary)(input, origin);
    toast(payValue ? t('下单成功', 'Order placed') : t('领取成功', 'It is yours'));
    await go(`/orders/${orderId}`);
  } catch (error) {
    const { code, data } = asRefusal(error);
    if (code === 'already_ordered' && limitPerBuyer > 1) {
      // The screen was behind, and is catching up. Only the buyer knows whether they want one more than they now see.
      throw new Refusal(code, t('这一份你已经下过单了，可能是在别的设备上。这次没有再下单。', 'You had already ordered this one, perhaps on another device. Nothing more was ordered.'));
    } else if (code === 'already_ordered') {
      await go(`/orders/${data}`);
    } else if (code === 'price_changed') {
      await acceptNewPrice(voucher, Number(data));
      await buy({ ...voucher, payValue: Number(data) }, orders, origin);
    } else {
      throw error;
    }
  }
}

/**
 * @param {Voucher} voucher
 * @param {number} fen
 */
function acceptNewPrice({ title, payValue }, fen) {
  const [was, is] = [money(payValue), money(fen)];
  return confirm({
    title: t('价格变了', 'The price has changed'),
    body: t(`“${title}”已从 ${was} 改为 ${is}。还没有下单。`, `“${title}” was ${was}, and is now ${is}. Nothing has been ordered.`),
    yes: t(`按 ${is} 购买`, `Buy at ${is}`),
  });
}
