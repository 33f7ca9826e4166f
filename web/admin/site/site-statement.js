import { downloadCSV, get, getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { field, select } from '../../shared/form.js';
import { count, money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { heading } from '../../shared/ui.js';
import { books, daysNote, sumColumn } from '../money/statement.js';
import { exportButton, filtered, filterForm, periodOf } from '../parts/report.js';
import { buyers } from '../parts/sums.js';
import { table, twoLines } from '../parts/table.js';

const path = 'site/statement';

/** @param {Place} place */
export async function siteStatementView(place) {
  const [period, { by }] = [periodOf(place), place.query];
  const filters = filterForm(place, period,
    field(t('汇总方式', 'Rows'), select('by', [['', t('按日期', 'By day')], ['shop', t('按店铺', 'By shop')]], by)));
  const download = (/** @type {Values} */ query) => {
    const { from, to } = periodOf({ query });
    return downloadCSV(path, { from, to, by: query.by }, `statement-${query.by ? 'by-shop' : 'site'}-${from}-${to}`);
  };
  const loadShops = () => loadPage(place, (page) => getPage(path, { ...period, by, ...page }));
  return [
    heading(t('平台对账单', 'Site statement'), { note: [t('所有店铺。', 'All shops together. '), daysNote()], actions: exportButton(filters, download) }),
    await (by ? filtered(filters, loadShops, (page) => [byShop(page.rows, period), pager(place, page)]) : filtered(filters, () => get(path, period), books)),
  ];
}

/**
 * @param {ShopStatement[]} shops
 * @param {{from: string, to: string}} period
 */
const byShop = (shops, { from, to }) => table(shops, 'shopId', [
  [t('店铺', 'Shop'), ({ shopId, shopName }) => h('a', { href: `#/shop/${shopId}/statement?from=${from}&to=${to}` }, shopName)],
  [t('新订单', 'New orders'), ({ orders }) => count(orders), 'number'],
  sumColumn('paid'), sumColumn('redeemed'), sumColumn('refunded'), sumColumn('unused'),
  [t('当前顾客余额', 'Balances today'), ({ held }) => twoLines(money(held.amount), buyers(held.count)), 'number'],
], t('还没有店铺', 'There are no shops'));
