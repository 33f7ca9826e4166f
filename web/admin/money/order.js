import { get, Refusal } from '../../shared/api.js';
import { fill, h } from '../../shared/dom.js';
import { follow } from '../../shared/follow.js';
import { t } from '../../shared/language.js';
import { withdrawButton } from '../../shared/order-actions.js';
import { orderFacts, orderHistory, orderPayments, paymentOwed, statusBadge } from '../../shared/order.js';
import { card, heading } from '../../shared/ui.js';
import { handBack } from '../counter/redemption.js';
import { verdict } from '../counter/verdict.js';
import { undoButton } from './late-undo.js';

/** @param {ShopPlace} place */
export async function orderView(place) {
  const load = async () => {
    /** @type {Order} */
    const order = await get(`voucher-order/${place.params.id}`);
    if (order.shopId !== place.shop.id) throw new Refusal('not_found', t('本店没有这个订单', 'This shop has no such order'));
    return order;
  };
  // It stays for as long as the page, since counting cash takes longer than a toast lasts.
  const cash = h('div', { class: 'slot', 'aria-live': 'assertive' });
  const onCashOwed = (/** @type {number} */ fen) => fill(cash, verdict('warn', 'wallet', handBack(fen)));
  return [cash, await follow({ load, draw: (order) => details(place, order, onCashOwed) })];
}

/**
 * @param {ShopPlace} place
 * @param {Order} order
 * @param {(fen: number) => void} onCashOwed
 */
function details({ me, base }, order, onCashOwed) {
  const actions = [
    me.admin && order.buyer && h('a', { class: 'button', href: `#/search?userId=${order.buyer.id}` }, t('查看顾客', 'See buyer')),
    h('a', { class: 'button', href: `#${base}/vouchers/${order.voucherId}` }, t('查看优惠券', 'See voucher')),
    order.payments?.some(({ status }) => status === paymentOwed) && h('a', { class: 'button primary', href: `#${base}/refunds` }, t('查看退款', 'See the refund')),
    withdrawButton(order),
    undoButton(order, onCashOwed),
  ];
  return [
    heading(order.title, { back: `#${base}/orders`, note: statusBadge(order.status), actions }),
    h('div', { class: 'beside' }, h('div', { class: 'stack' }, card(t('订单信息', 'Details'), orderFacts(order)), orderPayments(order)), orderHistory(order)),
  ];
}
