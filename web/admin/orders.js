import { get, getPage } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { field, input, select } from '../shared/form.js';
import { count, money, second } from '../shared/format.js';
import { t } from '../shared/language.js';
import { payTypes, statusBadge, statusChoices } from '../shared/order.js';
import { heading, pager } from '../shared/ui.js';
import { exportButton, filtered, filterForm } from './report.js';
import { personCell, table, twoLines } from './table.js';

const size = 20;

/** @param {ShopPlace} place */
export async function ordersView(place) {
  const { voucherId, status, phone, from, to, current } = place.query;
  const search = { voucherId, status, phone, from, to };
  const path = `shop/${place.shop.id}/orders`;
  const filters = filterForm(place, search,
    field(t('优惠券', 'Voucher'), select('voucherId', await voucherChoices(place), voucherId)),
    field(t('状态', 'Status'), select('status', statusChoices, status)),
    field(t('顾客手机号', 'Buyer’s phone'), input('phone', { type: 'tel', value: phone })));
  return [
    heading(t('订单', 'Orders'), { actions: exportButton(path, search, `orders-${place.shop.id}`) }),
    await filtered(filters, async () => results(place, await getPage(path, { ...search, current, size }))),
  ];
}

/**
 * The newest vouchers, and the one in the address even if it is older.
 * @param {ShopPlace} place
 */
async function voucherChoices({ shop, query: { voucherId } }) {
  /** @type {Voucher[]} */
  const vouchers = await get(`shop/${shop.id}/vouchers`);
  const choices = new Map([['', t('全部', 'All')]]);
  if (voucherId) choices.set(voucherId, `#${voucherId}`);
  for (const { id, title } of vouchers) choices.set(String(id), title);
  return [...choices];
}

/**
 * @param {ShopPlace} place
 * @param {{data: Order[], total: number}} page
 */
function results(place, { data, total }) {
  return [
    total > 0 && h('p', { class: 'muted' }, t(`共 ${count(total)} 单`, `Orders found: ${count(total)}`)),
    table(data, [
      [t('订单', 'Order'), (order) => twoLines(h('a', { href: `#${place.base}/orders/${order.id}` }, order.title), order.id)],
      [t('顾客', 'Buyer'), (order) => personCell(order.buyer)],
      [t('状态', 'Status'), (order) => statusBadge(order.status)],
      [t('支付方式', 'Paid by'), (order) => (order.payType ? payTypes[order.payType] : '–')],
      [t('售价', 'Price'), (order) => money(order.payValue), 'number'],
      [t('下单时间', 'Ordered'), (order) => second(order.createTime), 'number wide'],
    ], t('没有符合条件的订单', 'No orders match')),
    pager(place, { size, shown: data.length, total }),
  ];
}
