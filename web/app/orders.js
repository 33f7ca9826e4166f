import { getPage, needLogin } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { follow, seldom } from '../shared/follow.js';
import { minute, money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { free, payTypes, statusBadge, statusChoices } from '../shared/order.js';
import { loadPage, pager } from '../shared/paging.js';
import { chips, empty, heading } from '../shared/ui.js';
import { myLinesLink } from './my-lines.js';

/** @param {Place} place */
export async function ordersView(place) {
  needLogin();
  return [
    heading(t('我的订单', 'My orders'), { actions: myLinesLink() }),
    chips(place, 'status', t('状态', 'Status'), statusChoices),
    await follow({
      load: () => loadPage(place, (page) => getPage('voucher-order/of/me', { status: place.query.status, ...page })),
      draw: (page) => [
        page.rows.length ? h('div', { class: 'card lines' }, page.rows.map(orderLine))
          : empty(t('这里还没有订单', 'No orders here yet'), h('a', { class: 'button', href: '#/' }, t('去逛逛', 'See what is on now'))),
        pager(place, page),
      ],
      every: seldom,
    }),
  ];
}

/** @param {Order} order */
function orderLine(order) {
  return h('a', { href: `#/orders/${order.id}` },
    h('div', {}, h('strong', {}, order.title), h('p', { class: 'muted' }, order.shopName), h('p', { class: 'muted' }, minute(order.createTime))),
    h('div', { class: 'tail' }, statusBadge(order.status), h('strong', {}, order.payValue ? money(order.payValue) : payTypes[free])));
}
