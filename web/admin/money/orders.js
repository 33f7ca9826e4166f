import { downloadCSV, get, getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { field, input, select } from '../../shared/form.js';
import { count, money, second } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { payTypes, statusBadge, statusChoices } from '../../shared/order.js';
import { loadPage, pager } from '../../shared/paging.js';
import { heading } from '../../shared/ui.js';
import { exportButton, filtered, filterForm } from '../parts/report.js';
import { personCell, table, twoLines } from '../parts/table.js';

/** @param {ShopPlace} place */
export async function ordersView(place) {
  const { orderId, voucherId, status, phone, from, to } = place.query;
  const search = { orderId, voucherId, status, phone, from, to };
  const path = `shop/${place.shop.id}/orders`;
  const filters = filterForm(place, search,
    field(t('订单号', 'Order ID'), input('orderId', { inputmode: 'numeric', value: orderId })),
    field(t('优惠券', 'Voucher'), select('voucherId', await voucherChoices(place), voucherId)),
    field(t('状态', 'Status'), select('status', statusChoices, status)),
    field(t('顾客手机号', 'Buyer’s phone'), input('phone', { type: 'tel', value: phone })));
  return [
    heading(t('订单', 'Orders'), { actions: exportButton(filters, (values) => downloadCSV(path, values, `orders-${place.shop.id}`)) }),
    await filtered(filters, () => loadPage(place, (page) => getPage(path, { ...search, ...page })), (page) => results(place, page)),
  ];
}

/**
 * The first page of vouchers, and the one in the address even if it is not on it.
 * @param {ShopPlace} place
 */
async function voucherChoices({ shop, query: { voucherId } }) {
  /** @type {Voucher[]} */
  const vouchers = await get(`shop/${shop.id}/vouchers`, { sort: 'running' });
  const choices = new Map([['', t('全部', 'All')]]);
  if (voucherId) choices.set(voucherId, `#${voucherId}`);
  // The sales of a series have one title.
  for (const { id, title, seriesId, beginTime } of vouchers) choices.set(String(id), seriesId ? `${beginTime?.slice(5, 10)} ${title}` : title);
  return [...choices];
}

/**
 * @param {ShopPlace} place
 * @param {import('../../shared/paging.js').Page<Order>} page
 */
function results(place, page) {
  const { rows, total = 0 } = page;
  return [
    total > 0 && h('p', { class: 'muted' }, t(`共 ${count(total)} 单`, `Orders found: ${count(total)}`)),
    table(rows, 'id', [
      [t('订单', 'Order'), (order) => twoLines(h('a', { href: `#${place.base}/orders/${order.id}` }, order.title), order.id)],
      [t('顾客', 'Buyer'), (order) => personCell(order.buyer)],
      [t('状态', 'Status'), (order) => statusBadge(order.status)],
      [t('支付方式', 'Paid by'), (order) => (order.payType ? payTypes[order.payType] : '–')],
      [t('售价', 'Price'), (order) => money(order.payValue), 'number'],
      [t('下单时间', 'Ordered'), (order) => second(order.createTime), 'number wide'],
    ], t('没有符合条件的订单', 'No orders match')),
    pager(place, page),
  ];
}
