// A series that has been published: its sales, and the choice of how many of them a change is for.
import { get, send } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { field, select } from '../../shared/form.js';
import { count } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { card } from '../../shared/ui.js';
import { demand, phaseBadge, withdrawn } from '../../shared/voucher.js';
import { weekdayOf, withWeekday } from '../parts/calendar.js';
import { sum } from '../parts/report.js';

/**
 * The first comes first. A voucher that is in no series has none.
 * @param {Voucher} voucher
 * @returns {Promise<StaffVoucher[]>}
 */
export const loadSeries = async ({ shopId, seriesId }) => (seriesId ? (await get(`shop/${shopId}/vouchers`, { seriesId })).reverse() : []);

/**
 * @param {Voucher} voucher
 * @param {Voucher[]} series
 */
export const laterThan = (voucher, series) => series.filter(({ id, status }) => id > voucher.id && status !== withdrawn).length;

/**
 * The sales of a series have one title, so a heading tells them apart by when they open.
 * @param {Voucher} voucher
 */
export const whichSale = ({ seriesId, beginTime }) => (seriesId && beginTime ? withWeekday(beginTime) : '');

/** @param {number} later */
export const scopeChoice = (later) => select('scope', [
  ['', t('仅本场', 'This sale alone')],
  ['series', t(`本场及之后的 ${later} 场`, later === 1 ? 'This sale and the next' : `This and the ${later} later sales`)],
]);

/**
 * @param {HTMLSelectElement} choice
 * @param {string} [hint]
 */
export const scopeField = (choice, hint) => field(t('应用于', 'Apply to'), choice, hint);

/**
 * It sets values and adds to none, so sending it again is harmless.
 * @param {Voucher} voucher
 * @param {object} changes
 * @param {string} [scope] What was chosen in scopeChoice().
 */
export const changeVoucher = ({ id }, changes, scope) => send('PATCH', scope ? `voucher/${id}/series` : `voucher/${id}`, changes);

/** @param {StaffVoucher} voucher */
export const unitsSold = ({ orders }) => orders.unpaid + orders.paid + orders.redeemed;

/**
 * @param {StaffVoucher} shown
 * @param {StaffVoucher[]} series
 * @param {string} base
 */
export function seriesCard(shown, series, base) {
  if (!series.length) return null;
  const sales = series.map((sale) => (sale.id === shown.id ? shown : sale)); // that one is read more often
  const [place, sold, total] = [sales.indexOf(shown) + 1, count(sum(sales, unitsSold)), count(sum(sales, (sale) => sale.total ?? 0))];
  return card(t(`本系列共 ${sales.length} 场，这是第 ${place} 场`, `Sale ${place} of ${sales.length} in its series`),
    h('nav', { class: 'series', 'aria-label': t('本系列', 'The series') }, sales.map((sale) => tile(sale, sale === shown, base))),
    h('p', { class: 'muted' }, t(`全系列已售 ${sold} / ${total} 份`, `Sold in the whole series: ${sold} of ${total}`)));
}

/**
 * @param {StaffVoucher} sale
 * @param {boolean} current
 * @param {string} base
 */
function tile(sale, current, base) {
  const { id, beginTime = '', total = 0 } = sale;
  return h('a', { href: `#${base}/vouchers/${id}`, 'data-key': id, 'aria-current': current && 'page' },
    h('strong', {}, `${weekdayOf(beginTime)} ${beginTime.slice(5, 10)}`), phaseBadge(sale),
    h('span', { class: 'muted' }, t(`已售 ${count(unitsSold(sale))}/${count(total)}`, `${count(unitsSold(sale))}/${count(total)} sold`)),
    demand(sale) && h('span', { class: 'muted' }, demand(sale)));
}
