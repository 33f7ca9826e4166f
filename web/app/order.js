import { asRefusal, get, needLogin, quickTimeout, request } from '../shared/api.js';
import { countdown, until } from '../shared/clock.js';
import { h } from '../shared/dom.js';
import { follow } from '../shared/follow.js';
import { money } from '../shared/format.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { payButton, withdrawButton } from '../shared/order-actions.js';
import { orderFacts, orderHistory, orderPayments, paid, payDeadline, statusBadge, unpaid } from '../shared/order.js';
import { card, facts, heading, notice } from '../shared/ui.js';
import { cancelWarning } from './cancel-warning.js';
import { checkoutPanel, checkoutStage, payableQR } from './checkout-panel.js';
import { checkoutPace, resumeCheckout } from './checkout.js';
import { waysHere } from './pay-ways.js';
import { chainBalanceNote, loadPlaces, placesCard } from './places.js';
import { refundNotices } from './refund-notices.js';

/** @typedef {{order: Order, balance: ReadBalance, qr?: string, places?: Shop[]}} State */
/** @typedef {{amount: number, readAt: number}} ReadBalance */

/** A balance costs the server several times what an order does, so mere polls read it less often. */
const balanceEvery = 8000;

/** @param {Place} place */
export async function orderView({ params, query }) {
  needLogin();
  return follow({
    load: async (/** @type {State | undefined} */ shown, prompted) => {
      const state = await load(params.id, shown, prompted);
      if (!shown) resumeCheckout(state.order, query); // only now, so that the address outlasts a login or a failed load
      return state;
    },
    draw,
    clock: ({ order }) => [timeLeft(order), checkoutStage(order), payableQR(order)?.image],
    crowded: true,
    pace: ({ order }) => checkoutPace(order),
  });
}

/**
 * @param {string} id
 * @param {State | undefined} shown
 * @param {boolean} prompted
 * @returns {Promise<State>}
 */
async function load(id, shown, prompted) {
  /** @type {Order} */
  const order = await get(`voucher-order/${id}`);
  const [balance, qr, places] = await Promise.all([
    loadBalance(order, prompted ? undefined : shown?.balance),
    shown?.qr ?? (usableCode(order) && loadQR(id)),
    shown?.places ?? (usableCode(order) && order.allBranches ? loadBranches(order) : undefined),
  ]);
  return { order, balance, qr, places };
}

/**
 * @param {Order} order
 * @param {ReadBalance | undefined} shown
 * @returns {Promise<ReadBalance>}
 */
async function loadBalance({ status, shopId }, shown) {
  if (status !== unpaid) return { amount: 0, readAt: -Infinity };
  if (shown && performance.now() - shown.readAt < balanceEvery) return shown;
  const { amount } = await get(`shop/${shopId}/balance`, { size: 1 });
  return { amount, readAt: performance.now() };
}

/**
 * The digits work without the image, so a failure only leaves it for the next poll.
 * @param {string} id
 */
const loadQR = (id) => request('GET', `voucher-order/${id}/qr`, { timeout: quickTimeout })
  .then((image) => URL.createObjectURL(image), (error) => void asRefusal(error));

/**
 * Like the image, they are not worth holding the code back for.
 * @param {Order} order
 */
const loadBranches = (order) => loadPlaces(order, { timeout: quickTimeout }).catch((error) => void asRefusal(error));

/** @param {Order} order */
const usableCode = ({ status, redeemCode }) => ([unpaid, paid].includes(status) ? redeemCode : undefined);

/** @param {Order} order */
function timeLeft(order) {
  const deadline = payDeadline(order);
  return deadline && countdown(until(deadline));
}

/** @param {State} state */
function draw({ order, balance, qr, places }) {
  const digits = usableCode(order);
  return h('div', { class: 'stack narrow' },
    heading(order.title, { back: '#/orders', note: [statusBadge(order.status), ' ', h('a', { href: `#/shop/${order.shopId}` }, order.shopName)] }),
    refundNotices(order),
    order.status === unpaid && payment(order, balance.amount),
    digits && pass(order, digits, qr),
    card(t('订单信息', 'Details'), orderFacts({ ...order, buyer: undefined }),
      h('a', { class: 'with-icon', href: `#/voucher/${order.voucherId}` }, t('查看这张券', 'See the voucher'), icon('next'))),
    digits && places && placesCard(places),
    orderPayments(order),
    orderHistory(order),
    withdrawButton(order, cancelWarning));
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
      [order.allBranches ? t('总店余额', 'Your balance at the head shop') : t('本店余额', 'Your balance here'),
        h('a', { href: `#/shop/${order.shopId}/balance` }, money(balance))]),
    order.allBranches && balance < order.payValue && chainBalanceNote({ id: order.shopId, name: order.shopName }),
    checkoutPanel(order),
    balance >= order.payValue ? payButton(order)
      : !waysHere().length && notice('info', t('余额不足。可到店充值，或出示券码到店付款。', 'Your balance is too low. Top up at the shop, or show the code and pay at the counter.')));
}

/**
 * @param {Order} order
 * @param {string} digits
 * @param {string | undefined} qr
 */
function pass(order, digits, qr) {
  return h('section', { class: 'card pass' },
    h('h2', {}, order.status === paid ? t('到店出示此码', 'Show this at the counter') : t('或到店出示此码付款', 'Or show this and pay at the counter')),
    // Beside a gateway's QR code, a phone could scan the wrong one.
    !payableQR(order) && h('div', { class: 'stack' }, qr && h('img', { src: qr, alt: t('券码二维码', 'The code as a QR image'), width: 220, height: 220 })),
    h('p', { class: 'code' }, digits.replace(/\d{4}(?=\d)/g, '$& ')));
}
