import { asRefusal, get, getFile, needLogin } from '../shared/api.js';
import { countdown, until } from '../shared/clock.js';
import { every, fill, h } from '../shared/dom.js';
import { money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { moveOrder, orderFacts, orderHistory, paid, statusBadge, unpaid, withdrawButton } from '../shared/order.js';
import { refresh } from '../shared/router.js';
import { button, card, facts, heading, notice, region } from '../shared/ui.js';

const pollEvery = 3000;

/** @param {Place} place */
export async function orderView({ params }) {
  needLogin();
  const { order, balance } = await load(params.id);
  const element = h('div', { class: 'stack narrow' },
    heading(order.title, { back: '#/orders', note: [statusBadge(order.status), ' ', h('a', { href: `#/shop/${order.shopId}` }, order.shopName)] }),
    order.status === unpaid && payment(order, balance),
    order.redeemCode && [unpaid, paid].includes(order.status) && code(order, order.redeemCode),
    card(t('订单信息', 'Details'), orderFacts({ ...order, buyer: undefined })),
    orderHistory(order),
    withdrawButton(order));
  // The cashier, a gateway or a deadline may move the order while it is on screen.
  every(element, pollEvery, () => load(order.id).then((latest) => {
    if (element.isConnected && (latest.order.status !== order.status || latest.balance !== balance)) refresh();
  }, asRefusal));
  return element;
}

/**
 * @param {string} id
 * @returns {Promise<{order: Order, balance: number}>}
 */
async function load(id) {
  const order = await get(`voucher-order/${id}`);
  return { order, balance: order.status === unpaid ? (await get(`shop/${order.shopId}/balance`, { size: 1 })).amount : 0 };
}

/**
 * @param {Order} order
 * @param {number} balance
 */
function payment(order, balance) {
  const amount = money(order.payValue);
  return card(t('支付', 'Payment'),
    order.payBy && deadline(order.payBy),
    facts([t('应付', 'To pay'), amount], [t('本店余额', 'Your balance here'), h('a', { href: `#/shop/${order.shopId}/balance` }, money(balance))]),
    balance >= order.payValue
      ? button(t(`用余额支付 ${amount}`, `Pay ${amount} from balance`), () => moveOrder(order, 'pay', t('支付成功', 'Payment made')), 'primary large')
      : notice('info', t('余额不足。可到店充值，或出示券码到店付款。', 'Your balance is too low. Top up at the shop, or show the code and pay at the counter.')));
}

/** @param {string} time */
function deadline(time) {
  const element = h('p', { class: 'notice warn', role: 'timer' });
  const tick = () => {
    const left = countdown(until(time));
    fill(element, t(`请在 ${left} 内支付，超时自动取消`, `Pay within ${left}, or the order is cancelled`));
  };
  tick();
  every(element, 250, tick);
  return element;
}

/**
 * @param {Order} order
 * @param {string} digits
 */
function code(order, digits) {
  const qr = region(async () => {
    const src = URL.createObjectURL(await getFile(`voucher-order/${order.id}/qr`));
    return h('img', { src, alt: t('券码二维码', 'The code as a QR image'), width: 220, height: 220, onload: () => URL.revokeObjectURL(src) });
  });
  return h('section', { class: 'card pass' },
    h('h2', {}, order.status === paid ? t('到店出示此码', 'Show this at the counter') : t('或到店出示此码付款', 'Or show this and pay at the counter')),
    qr.element,
    h('p', { class: 'code' }, digits.replace(/\d{4}(?=\d)/g, '$& ')));
}
