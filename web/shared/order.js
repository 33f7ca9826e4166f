import { h } from './dom.js';
import { deadline, earlier, minute, money, second } from './format.js';
import { t } from './language.js';
import { termsList } from './terms.js';
import { badge, card, facts } from './ui.js';

export const unpaid = 1;
export const paid = 2;
export const redeemed = 3;
export const refunding = 5;

export const fromBalance = 1;
export const alipay = 2;
export const wechat = 3;
export const atCounter = 4;
export const free = 5;

export const paymentOwed = 2;
export const paymentSent = 3;

/**
 * Whether the order still stands, and so holds its unit.
 * @param {Order} order
 */
export const isLive = ({ status }) => status <= redeemed;

/**
 * When an unpaid order lapses, if ever.
 * @param {Order} order
 */
export const payDeadline = ({ status, payBy, useBy }) => (status === unpaid ? earlier(payBy, useBy) : undefined);

/**
 * These words, and those for pay types, are the ones that the server uses in refusals and CSV.
 * @type {Record<number, [Tone, string]>}
 */
const statuses = {
  1: ['warn', t('未支付', 'Unpaid')],
  2: ['info', t('已支付', 'Paid')],
  3: ['good', t('已核销', 'Redeemed')],
  4: ['plain', t('已取消', 'Cancelled')],
  5: ['bad', t('退款中', 'Refunding')],
  6: ['plain', t('已退款', 'Refunded')],
};

/** @type {Record<number, string>} */
export const payTypes = {
  1: t('余额', 'Balance'), 2: t('支付宝', 'Alipay'), 3: t('微信', 'WeChat'), 4: t('到店付款', 'Counter'), 5: t('免费', 'Free'),
  6: t('其他方式', 'Other'),
};

/** @type {Record<number, [Tone, string]>} */
const paymentStatuses = { 1: ['good', t('已收款', 'Received')], 2: ['bad', t('待退回', 'Owed back')], 3: ['plain', t('已退回', 'Sent back')] };

/** @type {Record<string, string>} */
export const refundReasons = {
  refund: t('订单退款', 'Order refunded'),
  late: t('订单关闭后才到账', 'Paid too late'),
  second: t('重复支付', 'Paid twice'),
  wrong_amount: t('金额不符', 'Wrong amount'),
  early: t('已在支付渠道退款', 'Refunded at the gateway'),
};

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
  replace_payment: t('原付款已退回，改用另一笔', 'Payment refunded and replaced'),
};

/** @type {[string, string][]} */
export const statusChoices = [['', t('全部', 'All')]];
for (const [status, [, name]] of Object.entries(statuses)) statusChoices.push([status, name]);

/** @param {number} status */
export const statusName = (status) => statuses[status][1];

/** @param {number} status */
export const statusBadge = (status) => badge(...statuses[status]);

/** @param {number} status */
export const paymentBadge = (status) => badge(...paymentStatuses[status]);

/**
 * An order's details, and the terms that it was bought under.
 * @param {Order} order
 */
export const orderFacts = (order) => [figures(order), termsList({ ...order, useBy: undefined })];

/** @param {Order} order */
const figures = (order) => facts(
  [t('订单号', 'Order ID'), order.id],
  order.buyer && [t('顾客', 'Buyer'), `${order.buyer.nickName} · ${order.buyer.phone}`],
  [t('售价', 'Price'), money(order.payValue)],
  [t('面值', 'Worth'), money(order.actualValue)],
  order.payType && [t('支付方式', 'Paid by'), payTypes[order.payType]],
  payDeadline(order) && [t('支付期限', 'Pay by'), second(payDeadline(order) ?? '')],
  order.useBy && [t('使用期限', 'Use by'), deadline(order.useBy)]);

/** @param {Order} order */
export const orderHistory = (order) => card(t('订单记录', 'History'), h('ol', { class: 'history' },
  order.events?.map((event) => h('li', {},
    h('strong', {}, event.move === 'pay' && event.payType === free ? t('免费领取', 'Claimed for free') : moves[event.move] ?? event.move),
    h('span', { class: 'muted' }, [second(event.time), event.branchName, event.actorName].filter(Boolean).join(' · ')),
    event.override && h('span', { class: 'muted' }, t('店主破例核销', 'The owner set the terms aside')),
    event.withdrawn && h('span', { class: 'muted' }, t('商家已下架这张券', 'The shop withdrew this voucher')),
    event.reason && h('span', { class: 'muted' }, t('原因：', 'Reason: '), event.reason)))));

/**
 * The money that gateways took for an order, also where it did not pay it.
 * @param {Order} order
 */
export const orderPayments = ({ payments = [] }) => payments.length > 0 && h('section', { class: 'card lines' },
  h('h2', {}, t('支付记录', 'Payments')),
  payments.map((payment) => h('div', {},
    h('div', {}, h('strong', {}, [payTypes[payment.payType], payment.reason && refundReasons[payment.reason]].filter(Boolean).join(' · ')),
      h('p', { class: 'muted' }, payment.transactionId), h('p', { class: 'muted' }, minute(payment.createTime))),
    h('div', { class: 'tail' }, paymentBadge(payment.status), h('strong', {}, money(payment.amount))))));
