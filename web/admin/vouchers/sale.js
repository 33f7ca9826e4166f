import { get, Refusal } from '../../shared/api.js';
import { defineAction } from '../../shared/attempts.js';
import { ask } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { drawCard } from '../../shared/draw.js';
import { catchUp, follow } from '../../shared/follow.js';
import { field, input, readWhole } from '../../shared/form.js';
import { count, duration, money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { checkClock } from '../../shared/lot-check.js';
import { termsList } from '../../shared/terms.js';
import { button, card, heading, notice, toast } from '../../shared/ui.js';
import { demand, flashSale, hasLine, isDraw, listed, paused, phaseBadge, phaseOf, timing, voucherClock, withdrawn } from '../../shared/voucher.js';
import { barChart, splitBar, stats } from '../parts/chart.js';
import { may } from '../roles.js';
import { changeVoucher, laterThan, loadSeries, scopeChoice, scopeField, seriesCard, unitsSold, whichSale } from './series.js';
import { kindOf } from './vouchers.js';

const pollEvery = 2000;
/** The figures of a whole series cost more to count, so only every fifth poll reads them. */
const pollsPerSeries = 5;

/** @typedef {{sale: Progress, series: StaffVoucher[], lot?: Draw, polls: number}} Shown */

/**
 * @param {ShopPlace} place
 * @returns {Promise<Progress>}
 */
export async function loadSale({ shop, params }) {
  const sale = await get(`voucher/${params.id}/progress`);
  if (sale.shopId !== shop.id) throw new Refusal('not_found', t('本店没有这张优惠券', 'This shop has no such voucher'));
  return sale;
}

/** @param {ShopPlace} place */
export const saleView = (place) => follow({
  load: async (/** @type {Shown | undefined} */ shown, prompted) => {
    const sale = await loadSale(place);
    const polls = shown && !prompted ? (shown.polls + 1) % pollsPerSeries : 0;
    const lot = isDraw(sale) && (prompted || !shown?.lot?.seed) ? await get(`voucher/${sale.id}/draw`) : shown?.lot;
    return { sale, polls, lot, series: shown && polls ? shown.series : await loadSeries(sale) };
  },
  draw: ({ sale, series, lot }) => [
    heading(sale.title, {
      back: `#${place.base}/vouchers`,
      note: [phaseBadge(sale), ' ', timing(sale) ? [whichSale(sale), timing(sale)].filter(Boolean).join(' · ') : kindOf(sale)],
      actions: may(place.role, 'owner') && controls(sale, laterThan(sale, series), place),
    }),
    h('div', { class: 'stack' }, figures(sale), lot && drawCard({ voucherId: sale.id, draw: lot }, sale.endTime), seriesCard(sale, series, place.base), termsCard(sale)),
  ],
  clock: ({ sale }) => [voucherClock(sale), checkClock()],
  every: pollEvery,
});

/** @param {Progress} sale */
function figures(sale) {
  const { stock, total = 0, orders, payValue, actualValue, points, stepSeconds } = sale;
  const sold = unitsSold(sale);
  const cameBack = count(orders.cancelled + orders.refunding + orders.refunded);
  const oneDay = points[0]?.time.slice(0, 10) === points.at(-1)?.time.slice(0, 10);
  const [start, end] = stepSeconds >= 86_400 ? [5, 10] : [oneDay ? 11 : 5, stepSeconds < 60 ? 19 : 16];
  return [
    stats(
      [t('剩余', 'Units left'), stock === undefined ? t('不限', 'No limit') : count(stock), stock === undefined ? '' : t(`共 ${count(total)} 份`, `of ${count(total)}`)],
      hasLine(sale) && lineFigure(sale),
      [t('已售', 'Sold'), count(sold), t(`另有 ${cameBack} 单已退`, `${cameBack} more came back`)],
      [t('已核销', 'Redeemed'), count(orders.redeemed), sold ? t(`占已售 ${Math.round(100 * orders.redeemed / sold)}%`, `${Math.round(100 * orders.redeemed / sold)}% of those sold`) : ''],
      [t('售价', 'Price'), money(payValue), t(`面值 ${money(actualValue)}`, `worth ${money(actualValue)}`)]),
    card(points.length ? t(`每 ${duration(stepSeconds)}的订单数`, `Orders every ${duration(stepSeconds)}`) : t('订单走势', 'Orders over time'), barChart({
      series: [t('订单', 'Orders')],
      points: points.map((point) => ({ label: point.time.slice(start, end).replace('T', ' '), values: [point.orders] })),
    })),
    card(t('已售订单的去向', 'Where the sold units are'), splitBar([
      [t('未支付', 'Unpaid'), orders.unpaid, 'warn'], [t('已支付', 'Paid'), orders.paid, 'info'], [t('已核销', 'Redeemed'), orders.redeemed, 'good'],
    ])),
  ];
}

/**
 * @param {StaffVoucher} sale
 * @returns {[name: string, value: string, note: string]}
 */
function lineFigure(sale) {
  const { waiting = 0, entries = 0, stock = 0 } = sale;
  if (!isDraw(sale)) return [t('候补', 'Waiting'), count(waiting), t('补货先发给他们', 'served first on a restock')];
  if (phaseOf(sale) === 'ended') return [t('候补', 'Waiting'), count(waiting), t(`共 ${count(entries)} 人报名`, `of ${count(entries)} who entered`)];
  return [t('已报名', 'Entered'), count(entries), entries > stock ? t(`比库存多 ${count(entries - stock)}`, `${count(entries - stock)} more than the units`) : ''];
}

/** @param {Voucher} voucher */
function termsCard(voucher) {
  const terms = termsList(voucher);
  return terms && card(t('使用条款', 'Terms'), h('div', { class: 'sale-terms' }, terms));
}

/**
 * @param {Voucher} voucher
 * @param {number} later How many sales of its series come after it.
 * @param {ShopPlace} place
 */
function controls(voucher, later, { shop, base }) {
  const { id, type, status } = voucher;
  /** @type {(view: string, label: string) => Child} */
  const link = (view, label) => h('a', { class: 'button', href: `#${base}/${view}` }, label);
  const always = [
    link(`orders?voucherId=${id}`, t('查看订单', 'See orders')),
    link(`changes?subject=voucher&subjectId=${id}`, t('查看变更', 'See changes')),
    !shop.closeTime && link(`vouchers/${id}/copy`, t('复制', 'Copy')),
  ];
  if (status === withdrawn || shop.closeTime) return [always, status === withdrawn && link(`vouchers/${id}/withdraw`, t('下架进度', 'Withdrawal'))];
  return [
    always,
    link(`vouchers/${id}/edit`, t('编辑', 'Edit')),
    link(`vouchers/${id}/poster`, t('海报', 'Poster')),
    type === flashSale && button(t('调整库存', 'Restock'), () => askForUnits(voucher)),
    pauseButton(voucher, status === listed, later),
    link(`vouchers/${id}/withdraw`, t('下架…', 'Withdraw…')),
  ];
}

/**
 * @param {Voucher} voucher
 * @param {boolean} selling
 * @param {number} later
 */
function pauseButton(voucher, selling, later) {
  const label = selling ? t('暂停', 'Pause') : t('恢复销售', 'Resume');
  const toggle = async (/** @type {Values} */ { scope }) => {
    await changeVoucher(voucher, { status: selling ? paused : listed }, scope).finally(catchUp);
    toast(selling ? t('已暂停销售', 'Selling is paused') : t('已恢复销售', 'Selling has resumed'));
  };
  const title = selling ? t('暂停哪些场次？', 'Pause which sales?') : t('恢复哪些场次？', 'Resume which sales?');
  return button(label, () => (later ? ask({ title, body: scopeField(scopeChoice(later)), yes: label }, toggle) : toggle({})), selling ? '' : 'primary');
}

const restock = defineAction({
  name: 'restock',
  addsUp: true,
  request: (/** @type {{shopId: number, id: number, title: string, delta: number}} */ { id, delta }) => ({ path: `voucher/${id}/stock`, body: { delta } }),
  describe: ({ title, delta }) => (delta < 0 ? t(`“${title}”收回 ${count(-delta)} 份`, `Taking back ${count(-delta)} units of “${title}”`)
    : t(`“${title}”增加 ${count(delta)} 份`, `Adding ${count(delta)} units to “${title}”`)),
  subject: ({ id }) => id,
});

/** @param {Voucher} voucher */
function askForUnits(voucher) {
  const { shopId, id, title } = voucher;
  const body = [
    demand(voucher) && notice('info', t(`现有 ${demand(voucher)}，新增的库存会按顺序发给他们。`, `${demand(voucher)}. Units that you add go to them in turn.`)),
    field(t('增加份数', 'Units to add'), input('delta', { required: true }), t('填负数可收回未售出的库存', 'A negative number takes unsold units back')),
  ];
  ask({ title: t('调整库存', 'Restock'), body, yes: t('确定', 'Apply') }, async (values, origin) => {
    const { stock } = await restock({ shopId, id, title, delta: readWhole(values, 'delta') }, origin);
    toast(t(`现在剩余 ${count(stock)} 份`, `Units left now: ${count(stock)}`));
  });
}
