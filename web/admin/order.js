import { get, Refusal } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { orderFacts, orderHistory, refunding, statusBadge, withdrawButton } from '../shared/order.js';
import { card, heading } from '../shared/ui.js';

/** @param {ShopPlace} place */
export async function orderView({ shop, base, params }) {
  /** @type {Order} */
  const order = await get(`voucher-order/${params.id}`);
  if (order.shopId !== shop.id) throw new Refusal('not_found', t('本店没有这个订单', 'This shop has no such order'));
  const actions = [
    h('a', { class: 'button', href: `#${base}/vouchers/${order.voucherId}` }, t('查看优惠券', 'See voucher')),
    order.status === refunding && h('a', { class: 'button primary', href: `#${base}/refunds` }, t('处理退款', 'Settle the refund')),
    withdrawButton(order),
  ];
  return [
    heading(order.title, { back: `#${base}/orders`, note: statusBadge(order.status), actions }),
    h('div', { class: 'beside' }, card(t('订单信息', 'Details'), orderFacts(order)), orderHistory(order)),
  ];
}
