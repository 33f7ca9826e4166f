import { getPage, needLogin } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { minute, money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { statusBadge, statusChoices } from '../shared/order.js';
import { chips, empty, heading, pager } from '../shared/ui.js';

const size = 20;

/** @param {Place} place */
export async function ordersView(place) {
  needLogin();
  const { status, current } = place.query;
  const { data, total } = await getPage('voucher-order/of/me', { status, current, size });
  return [
    heading(t('我的订单', 'My orders')),
    chips(place, 'status', t('状态', 'Status'), statusChoices),
    data.length ? h('div', { class: 'card lines' }, data.map(orderLine))
      : empty(t('这里还没有订单', 'No orders here yet'), h('a', { class: 'button', href: '#/' }, t('去逛逛', 'Browse the shops'))),
    pager(place, { size, shown: data.length, total }),
  ];
}

/** @param {Order} order */
function orderLine(order) {
  return h('a', { href: `#/orders/${order.id}` },
    h('div', {}, h('strong', {}, order.title), h('p', { class: 'muted' }, order.shopName), h('p', { class: 'muted' }, minute(order.createTime))),
    h('div', { class: 'tail' }, statusBadge(order.status), h('strong', {}, money(order.payValue))));
}
