import { asRefusal, send } from './api.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { minute, money, second } from './format.js';
import { t } from './language.js';
import { refresh } from './router.js';
import { badge, button, card, facts, toast } from './ui.js';

export const unpaid = 1;
export const paid = 2;
export const redeemed = 3;
export const refunding = 5;

const fromBalance = 1;
export const atCounter = 4;

/** @type {Record<number, [Tone, string]>} */
const statuses = {
  1: ['warn', t('待支付', 'Unpaid')],
  2: ['info', t('已支付', 'Paid')],
  3: ['good', t('已核销', 'Redeemed')],
  4: ['plain', t('已取消', 'Cancelled')],
  5: ['bad', t('退款中', 'Refunding')],
  6: ['plain', t('已退款', 'Refunded')],
};

/** @type {Record<number, string>} */
export const payTypes = { 1: t('余额', 'Balance'), 2: t('支付宝', 'Alipay'), 3: t('微信支付', 'WeChat Pay'), 4: t('到店付款', 'At the counter') };

/** @type {Record<string, string>} */
const moves = {
  place: t('下单', 'Ordered'),
  pay: t('支付', 'Paid'),
  cancel: t('取消', 'Cancelled'),
  expire: t('过期', 'Expired'),
  redeem: t('核销', 'Redeemed'),
  undo: t('撤销核销', 'Redemption undone'),
  refund: t('退款', 'Refund'),
  refund_sent: t('退款已发出', 'Refund sent'),
};

/** @type {[string, string][]} */
export const statusChoices = [['', t('全部', 'All')]];
for (const [status, [, name]] of Object.entries(statuses)) statusChoices.push([status, name]);

/** @param {number} status */
export const statusName = (status) => statuses[status][1];

/** @param {number} status */
export const statusBadge = (status) => badge(...statuses[status]);

/** @param {Order} order */
export const orderFacts = (order) => facts(
  [t('订单号', 'Order ID'), order.id],
  order.buyer && [t('顾客', 'Buyer'), `${order.buyer.nickName} · ${order.buyer.phone}`],
  [t('售价', 'Price'), money(order.payValue)],
  [t('面值', 'Worth'), money(order.actualValue)],
  order.payType && [t('支付方式', 'Paid by'), payTypes[order.payType]],
  order.status === unpaid && order.payBy && [t('支付期限', 'Pay by'), second(order.payBy)],
  order.useBy && [t('使用期限', 'Use by'), minute(order.useBy)]);

/** @param {Order} order */
export const orderHistory = (order) => card(t('订单记录', 'History'), h('ol', { class: 'history' },
  order.events?.map((event) => h('li', {},
    h('strong', {}, moves[event.move] ?? event.move),
    h('span', { class: 'muted' }, [second(event.time), event.actorName].filter(Boolean).join(' · '))))));

/**
 * Pays, cancels or refunds an order, and shows it as it then is.
 * @param {Order} order
 * @param {'pay' | 'cancel' | 'refund'} move
 * @param {string} success
 */
export async function moveOrder(order, move, success) {
  try {
    await send('POST', `voucher-order/${order.id}/${move}`);
    toast(success);
  } catch (error) {
    const refusal = asRefusal(error);
    if (refusal.code !== 'wrong_state') throw refusal;
    toast(refusal.message, 'bad');
  }
  await refresh();
}

/**
 * The button that cancels an unpaid order or refunds a paid one.
 * @param {Order} order
 */
export function withdrawButton(order) {
  const amount = money(order.payValue);
  if (order.status === unpaid) {
    const yes = t('取消订单', 'Cancel order');
    const body = t('取消后这张券会重新开放购买。', 'The voucher goes back on sale.');
    return button(yes, () => ask({ title: t('取消这个订单？', 'Cancel this order?'), body, yes, danger: true },
      () => moveOrder(order, 'cancel', t('订单已取消', 'The order is cancelled'))), 'danger');
  }
  if (order.status !== paid) return null;
  const yes = t('退款', 'Refund');
  const toBalance = order.payType === fromBalance;
  const body = toBalance ? t(`${amount} 会立即退回余额，券码随即失效。`, `${amount} goes back to the balance at once, and the code stops working.`)
    : t(`券码随即失效，${amount} 由商家原路退回。`, `The code stops working, and the shop owes ${amount} back by the way it was paid.`);
  return button(yes, () => ask({ title: t('退掉这个订单？', 'Refund this order?'), body, yes, danger: true },
    () => moveOrder(order, 'refund', toBalance ? t('已退回余额', 'Refunded to the balance') : t('已申请退款', 'The refund is now owed'))), 'danger');
}
