import { get, quickTimeout } from './api.js';
import { defineAction } from './attempts.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { money } from './format.js';
import { t } from './language.js';
import { free, fromBalance, paid, unpaid } from './order.js';
import { button, toast } from './ui.js';

/** @typedef {Pick<Order, 'id' | 'shopId' | 'title' | 'payValue'>} Named */

/**
 * An order makes each of these moves at most once, so its history says whether an attempt worked.
 * @param {'pay' | 'cancel' | 'refund'} move
 * @param {(order: Named) => string} describe
 * @param {(event: OrderEvent) => boolean} [isOurs]
 * @returns {(order: Order, origin: Element) => Promise<unknown>}
 */
function defineMove(move, describe, isOurs = () => true) {
  const attempt = defineAction({
    name: move,
    request: (/** @type {Named} */ { id }) => ({ path: `voucher-order/${id}/${move}` }),
    describe,
    subject: ({ id }) => id,
    find: async ({ id }) => {
      /** @type {Order} */
      const { events = [] } = await get(`voucher-order/${id}`, {}, { timeout: quickTimeout });
      return { done: events.some((event) => event.move === move && isOurs(event)) };
    },
  });
  return ({ id, shopId, title, payValue }, origin) => attempt({ id, shopId, title, payValue }, origin);
}

const pay = defineMove('pay', ({ title, payValue }) => t(`用余额为“${title}”支付 ${money(payValue)}`, `Paying ${money(payValue)} from the balance for “${title}”`),
  (event) => event.payType === fromBalance);
const cancel = defineMove('cancel', ({ title }) => t(`取消“${title}”的订单`, `Cancelling the order of “${title}”`));
const refund = defineMove('refund', ({ title, payValue }) => t(`“${title}”退款 ${money(payValue)}`, `Refund of ${money(payValue)} for “${title}”`));

/** @param {Order} order */
export function payButton(order) {
  const amount = money(order.payValue);
  return button(t(`用余额支付 ${amount}`, `Pay ${amount} from balance`), async (origin) => {
    await pay(order, origin);
    toast(t('支付成功', 'Payment made'));
  }, 'primary large');
}

/**
 * The button that cancels an unpaid or free order, or refunds a paid one.
 * @param {Order} order
 * @param {(order: Order) => Promise<Child>} [warn] Finds out what else to say before it is done.
 */
export function withdrawButton(order, warn) {
  /** @type {(question: import('./dialog.js').Question, move: typeof cancel, success: string) => Child} */
  const asking = (question, move, success) => button(question.yes, async (pressed) => {
    const told = [h('p', {}, question.body), await warn?.(order)];
    if (!pressed.isConnected) return;
    ask({ ...question, body: told, danger: true }, async (_, origin) => {
      await move(order, origin);
      toast(success);
    });
  }, 'danger');
  if (order.status === unpaid || (order.status === paid && order.payType === free)) {
    const body = order.status === unpaid ? t('取消后这张券不再保留。', 'The voucher is no longer held.')
      : t('券码随即失效，这张券不再保留。', 'The code stops working, and the voucher is no longer held.');
    return asking({ title: t('取消这个订单？', 'Cancel this order?'), body, yes: t('取消订单', 'Cancel order') }, cancel, t('订单已取消', 'The order is cancelled'));
  }
  if (order.status !== paid) return null;
  const [amount, toBalance] = [money(order.payValue), order.payType === fromBalance];
  const body = toBalance ? t(`${amount} 会立即退回余额，券码随即失效。`, `${amount} goes back to the balance at once, and the code stops working.`)
    : t(`券码随即失效，${amount} 将原路退回。`, `The code stops working, and ${amount} goes back the way it came.`);
  return asking({ title: t('退掉这个订单？', 'Refund this order?'), body, yes: t('退款', 'Refund') }, refund,
    toBalance ? t('已退回余额', 'Refunded to the balance') : t('已申请退款', 'The refund is now owed'));
}
