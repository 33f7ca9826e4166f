import { asRefusal, get, needLogin, quickTimeout } from '../shared/api.js';
import { defineAction } from '../shared/attempts.js';
import { confirm } from '../shared/dialog.js';
import { h } from '../shared/dom.js';
import { money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { isLive } from '../shared/order.js';
import { go } from '../shared/router.js';
import { toast } from '../shared/ui.js';
import { flashSale } from '../shared/voucher.js';

/**
 * A voucher at the price on screen.
 * @typedef {Pick<Voucher, 'id' | 'shopId' | 'title' | 'payValue'> & {earlier?: string[]}} Purchase
 *   `earlier` is the IDs of the orders of it that the buyer had before, if those are known.
 */

/** @type {Omit<import('../shared/attempts.js').Action<Purchase>, 'name' | 'request'>} */
const purchase = {
  describe: ({ title, payValue }) => t(`以 ${money(payValue)} 下单“${title}”`, `Ordering “${title}” at ${money(payValue)}`),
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
  request: ({ id, payValue }) => ({ path: `voucher-order/seckill/${id}`, query: { payValue } }),
  // An order that has been cancelled since counts too, or asking again would place another.
  find: async ({ id, earlier }) => {
    /** @type {Order[]} */
    const [latest] = await get('voucher-order/of/me', { voucherId: id, size: 1 }, { timeout: quickTimeout });
    return latest && (isLive(latest) || earlier?.includes(latest.id) === false) ? { done: true, result: latest.id } : { done: false };
  },
});

/**
 * Orders a voucher, and opens the order.
 * @param {Voucher} voucher
 * @param {Order[] | undefined} orders The buyer's orders of it.
 * @param {Element} origin
 * @returns {Promise<void>}
 */
export async function buy(voucher, orders, origin) {
  needLogin();
  const { id, shopId, type, title, payValue } = voucher;
  try {
    const orderId = await (type === flashSale ? grab : buyOrdinary)({ id, shopId, title, payValue, earlier: orders?.map((order) => order.id) }, origin);
    toast(t('下单成功', 'Order placed'));
    await go(`/orders/${orderId}`);
  } catch (error) {
    const { code, data } = asRefusal(error);
    if (code === 'already_ordered') {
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
