import { get, Refusal } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { follow } from '../../shared/follow.js';
import { t } from '../../shared/language.js';
import { withdrawButton } from '../../shared/order-actions.js';
import { orderFacts, orderHistory, orderPayments, paymentOwed, statusBadge } from '../../shared/order.js';
import { card, heading } from '../../shared/ui.js';

/** @param {ShopPlace} place */
export const orderView = ({ shop, base, params }) => follow({
  load: async () => {
    /** @type {Order} */
    const order = await get(`voucher-order/${params.id}`);
    if (order.shopId !== shop.id) throw new Refusal('not_found', t('本店没有这个订单', 'This shop has no such order'));
    return order;
  },
  draw: (order) => {
    const actions = [
      h('a', { class: 'button', href: `#${base}/vouchers/${order.voucherId}` }, t('查看优惠券', 'See voucher')),
      order.payments?.some(({ status }) => status === paymentOwed) && h('a', { class: 'button primary', href: `#${base}/refunds` }, t('查看退款', 'See the refund')),
      withdrawButton(order),
    ];
    return [
      heading(order.title, { back: `#${base}/orders`, note: statusBadge(order.status), actions }),
      h('div', { class: 'beside' }, h('div', { class: 'stack' }, card(t('订单信息', 'Details'), orderFacts(order)), orderPayments(order)), orderHistory(order)),
    ];
  },
});
