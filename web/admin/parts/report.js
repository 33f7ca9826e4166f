import { asRefusal } from '../../shared/api.js';
import { daysAgo } from '../../shared/clock.js';
import { h } from '../../shared/dom.js';
import { follow, seldom } from '../../shared/follow.js';
import { field, form, input, showBesideField, submit, valuesOf } from '../../shared/form.js';
import { icon } from '../../shared/icon.js';
import { t } from '../../shared/language.js';
import { go, refresh } from '../../shared/router.js';
import { button, failure } from '../../shared/ui.js';

/**
 * The days that a report covers: those in the address, or the last two weeks.
 * @param {{query: Values}} place
 */
export const periodOf = ({ query }) => ({ from: query.from || daysAgo(13), to: query.to || daysAgo(0) });

/**
 * A form that puts its values into the view's query, with a first and a last day after any other fields.
 * @param {Place} place
 * @param {Values} period
 * @param {...Child} fields
 */
export function filterForm({ path, query }, { from, to }, ...fields) {
  const element = form((values) => go(path, values), fields,
    field(t('开始日期', 'From'), input('from', { type: 'date', value: from })),
    field(t('结束日期', 'To'), input('to', { type: 'date', value: to })),
    h('div', { class: 'actions' }, submit(t('查询', 'Apply'), ''),
      Object.keys(query).some((name) => name !== 'current') && h('a', { class: 'button quiet', href: `#${path}` }, t('重置', 'Reset'))));
  element.className = 'filters';
  return element;
}

/**
 * The filters and what they find. A refused filter leaves the form up, to be corrected.
 * @template Found
 * @param {HTMLFormElement} filters
 * @param {() => Promise<Found>} load
 * @param {(found: Found) => Child} draw
 */
export async function filtered(filters, load, draw) {
  try {
    return [filters, await follow({ load, draw, every: seldom })];
  } catch (error) {
    const refusal = asRefusal(error);
    return [filters, !showBesideField(filters, refusal) && failure(refusal.message, refresh)];
  }
}

/** @param {() => Promise<void>} download */
export const csvButton = (download) => button([icon('download'), t('导出 CSV', 'Export CSV')], download);

/**
 * Exports by the filters as they stand on screen, applied or not.
 * @param {HTMLFormElement} filters
 * @param {(values: Values) => Promise<void>} download
 */
export const exportButton = (filters, download) => csvButton(() => download(valuesOf(filters)).catch((error) => {
  if (!showBesideField(filters, asRefusal(error))) throw error;
}));

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => number} value
 */
export const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
