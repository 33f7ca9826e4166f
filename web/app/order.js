import { asRefusal, get, needLogin, quickTimeout, request } from '../shared/api.js';
import { countdown, until } from '../shared/clock.js';
import { h } from '../shared/dom.js';
import { follow } from '../shared/follow.js';
import { money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { payButton, withdrawButton } from '../shared/order-actions.js';
import { orderFacts, orderHistory, orderPayments, paid, payDeadline, statusBadge, unpaid } from '../shared/order.js';
import { card, facts, heading, notice } from '../shared/ui.js';

/** @typedef {{order: Order, balance: number, qr?: string}} State */

/** @param {Place} place */
export async function orderView({ params }) {
  needLogin();
  return follow({ load: (/** @type {State | undefined} */ shown) => load(params.id, shown), draw, clock: ({ order }) => timeLeft(order) });
}

/**
 * @param {string} id
 * @param {State | undefined} shown
 * @returns {Promise<State>}
 */
async function load(id, shown) {
  /** @type {Order} */
  const order = await get(`voucher-order/${id}`);
  const [balance, qr] = await Promise.all([
    order.status === unpaid ? get(`shop/${order.shopId}/balance`, { size: 1 }) : { amount: 0 },
    shown?.qr ?? (usableCode(order) && loadQR(id)),
  ]);
  return { order, balance: balance.amount, qr };
}

/**
 * The digits work without the image, so a failure only leaves it for the next poll.
 * @param {string} id
 */
const loadQR = (id) => request('GET', `voucher-order/${id}/qr`, { timeout: quickTimeout })
  .then((image) => URL.createObjectURL(image), (error) => void asRefusal(error));

/** @param {Order} order */
const usableCode = ({ status, redeemCode }) => ([unpaid, paid].includes(status) ? redeemCode : undefined);

/** @param {Order} order */
function timeLeft(order) {
  const deadline = payDeadline(order);
  return deadline && countdown(until(deadline));
}

/** @param {State} state */
function draw({ order, balance, qr }) {
  const digits = usableCode(order);
  return h('div', { class: 'stack narrow' },
    heading(order.title, { back: '#/orders', note: [statusBadge(order.status), ' ', h('a', { href: `#/shop/${order.shopId}` }, order.shopName)] }),
    order.status === unpaid && payment(order, balance),
    digits && pass(order, digits, qr),
    card(t('订单信息', 'Details'), orderFacts({ ...order, buyer: undefined })),
    orderPayments(order),
    orderHistory(order),
    withdrawButton(order));
}

/**
 * @param {Order} order
 * @param {number} balance
 */
function payment(order, balance) {
  const left = timeLeft(order);
  return card(t('支付', 'Payment'),
    left && h('p', { class: 'notice warn', role: 'timer' }, t(`请在 ${left} 内支付，超时自动取消`, `Pay within ${left}, or the order is cancelled`)),
    facts([t('应付', 'To pay'), money(order.payValue)],
      [t('本店余额', 'Your balance here'), h('a', { href: `#/shop/${order.shopId}/balance` }, money(balance))]),
    balance >= order.payValue ? payButton(order)
      : notice('info', t('余额不足。可到店充值，或出示券码到店付款。', 'Your balance is too low. Top up at the shop, or show the code and pay at the counter.')));
}

/**
 * @param {Order} order
 * @param {string} digits
 * @param {string | undefined} qr
 */
function pass(order, digits, qr) {
  return h('section', { class: 'card pass' },
    h('h2', {}, order.status === paid ? t('到店出示此码', 'Show this at the counter') : t('或到店出示此码付款', 'Or show this and pay at the counter')),
    h('div', { class: 'stack' }, qr && h('img', { src: qr, alt: t('券码二维码', 'The code as a QR image'), width: 220, height: 220 })),
    h('p', { class: 'code' }, digits.replace(/\d{4}(?=\d)/g, '$& ')));
}
