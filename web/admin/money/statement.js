import { downloadCSV, get } from '../../shared/api.js';
import { zone } from '../../shared/clock.js';
import { h } from '../../shared/dom.js';
import { count, money, price } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { free, payTypes } from '../../shared/order.js';
import { badge, card, facts, heading } from '../../shared/ui.js';
import { barChart, stats } from '../parts/chart.js';
import { exportButton, filtered, filterForm, periodOf, sum } from '../parts/report.js';
import { figure, orders } from '../parts/sums.js';
import { table, twoLines } from '../parts/table.js';
import { branchNotice } from '../shop/chain.js';

const names = { paid: t('支付', 'Paid'), redeemed: t('核销', 'Redeemed'), refunded: t('退款', 'Refunded'), unused: t('已付未用', 'Paid, unused') };

/**
 * @param {keyof typeof names} kind
 * @returns {[string, (row: Record<keyof typeof names, Sum>) => Child, 'number']}
 */
export const sumColumn = (kind) => [names[kind], (row) => twoLines(money(row[kind].amount), orders(row[kind].count)), 'number'];

export const daysNote = () => t(`按 ${zone.name} 时间分日，已结束的日期不再变动。`, `Days follow ${zone.name} time. A past day’s figures never change.`);

/** @param {ShopPlace} place */
export async function statementView(place) {
  const period = periodOf(place);
  const path = `shop/${place.shop.id}/statement`;
  const filters = filterForm(place, period);
  const download = (/** @type {Values} */ query) => {
    const { from, to } = periodOf({ query });
    return downloadCSV(path, { from, to }, `statement-${place.shop.id}-${from}-${to}`);
  };
  return [
    heading(t('对账单', 'Statement'), { note: daysNote(), actions: exportButton(filters, download) }),
    await branchNotice(place.shop, (head) => t(`在本店核销的总店券，计入“${head}”的对账单。`, `The head shop’s vouchers that are redeemed here are on the statement of “${head}”.`)),
    await filtered(filters, () => get(path, period), books),
  ];
}

/** @param {StatementDay[]} days */
export function books(days) {
  /** @type {(kind: 'paid' | 'redeemed' | 'refunded') => [string, string, string]} */
  const total = (kind) => [names[kind], money(sum(days, (day) => day[kind].amount)), orders(sum(days, (day) => day[kind].count))];
  /** @type {(payType: number, way: keyof StatementDay['paidBy']) => [string, Child]} */
  const paidBy = (payType, way) => [payTypes[payType], money(sum(days, (day) => day.paidBy[way]?.amount ?? 0))];
  const givenAway = sum(days, (day) => day.paidBy.free?.count ?? 0);
  const unused = days.at(-1)?.unused ?? { amount: 0, count: 0 };
  return [
    stats(total('paid'), total('redeemed'), total('refunded'), figure(t('期末已付未用', 'Unused at the end'), unused)),
    h('div', { class: 'beside even' },
      card(t('每日金额', 'Day by day'), barChart({
        series: [names.paid, names.redeemed], format: price,
        points: days.map((day) => ({ label: day.date.slice(5), values: [day.paid.amount, day.redeemed.amount] })),
      })),
      card(t('支付方式', 'How it was paid'), facts(paidBy(1, 'balance'), paidBy(2, 'alipay'), paidBy(3, 'wechat'), paidBy(4, 'counter'),
        givenAway > 0 && [payTypes[free], orders(givenAway)], days.some((day) => day.paidBy.other) && paidBy(6, 'other')))),
    byShop(days.flatMap((day) => day.redeemedAt ?? [])),
    table([...days].reverse(), 'date', [
      [t('日期', 'Day'), (day) => [day.date, ' ', !day.closed && badge('info', t('未结', 'Open'))]],
      [t('新订单', 'New orders'), (day) => count(day.orders), 'number'],
      sumColumn('paid'), sumColumn('redeemed'), sumColumn('refunded'), sumColumn('unused'),
    ], t('这段时间没有记录', 'There are no days in this period')),
  ];
}

/**
 * A chain's redemptions over the period, by where they were made.
 * @param {ShopSum[]} daily The head shop's come first.
 */
function byShop(daily) {
  const shops = [...new Map(daily.map(({ shopId, shopName }) => [shopId, shopName]))].map(([shopId, shopName]) => {
    const own = daily.filter((day) => day.shopId === shopId);
    return { shopId, shopName, count: sum(own, (day) => day.count), amount: sum(own, (day) => day.amount) };
  });
  return shops.length > 0 && h('section', { class: 'card lines by-shop' }, h('h2', {}, t('各门店核销', 'Where it was redeemed')),
    shops.map((shop) => h('div', { 'data-key': shop.shopId }, h('span', {}, shop.shopName),
      h('div', { class: 'tail' }, h('strong', {}, money(shop.amount)), h('span', { class: 'muted' }, orders(shop.count))))));
}
