import { h } from '../../shared/dom.js';
import { field, input, row, select } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { flashSale } from '../../shared/voucher.js';
import { fold, shownWhen } from '../parts/fold.js';
import { hoursField } from './hours-field.js';
import { writeDates } from './typed-times.js';

/**
 * The terms that most vouchers do without.
 * @param {Partial<Terms>} terms
 * @param {HTMLSelectElement} kind
 * @param {number} branches How many the shop has.
 */
export function termFields({ limitPerBuyer = 1, useFrom, validDays, useHours = [], closedDates = [], allBranches }, kind, branches) {
  const offerBranches = branches > 0 || allBranches;
  const head = {
    title: t('更多条款', 'More terms'),
    note: t('每人限购、有效天数、可用时段', 'Limit, valid days, hours') + (offerBranches ? t('、适用门店', ', branches') : t('、不可用日期', ', closed dates')),
    open: !!(limitPerBuyer > 1 || useFrom || validDays || useHours.length || closedDates.length || allBranches),
  };
  return fold(head,
    row(
      shownWhen(kind, (type) => Number(type) === flashSale, h('fieldset', { class: 'stack' },
        field(t('每人限购（份）', 'Limit for each buyer'), input('limitPerBuyer', { inputmode: 'numeric', placeholder: 1, value: limitPerBuyer > 1 && limitPerBuyer })))),
      offerBranches && field(t('适用门店', 'Usable at'), select('allBranches', [
        ['', t('仅本店', 'This shop only')], ['true', t(`本店及所有分店（${branches} 家）`, `This shop and all branches (${branches})`)],
      ], allBranches ? 'true' : ''))),
    row(
      field(t('首个可用日', 'First day'), firstDayInput(useFrom), t('留空则买后即可使用', 'Leave empty for use at once')),
      field(t('有效天数', 'Valid days'), input('validDays', { inputmode: 'numeric', value: validDays }), t('从支付的次日算起', 'Counted from the day after payment'))),
    hoursField(useHours),
    field(t('不可用日期', 'Closed dates'), h('textarea', { name: 'closedDates', rows: 2 }, writeDates(closedDates)),
      t('如 2027-01-01, 2027-02-06 ~ 2027-02-12', 'Such as 2027-01-01, 2027-02-06 ~ 2027-02-12')));
}

/**
 * A day is enough for a shop, but a time that was set through the API must not be lost.
 * @param {string} [useFrom]
 */
function firstDayInput(useFrom = '') {
  const timed = !['', '00:00'].includes(useFrom.slice(11, 16));
  const cut = (/** @type {string} */ time) => time.slice(0, timed ? 16 : 10);
  return input('useFrom', { type: timed ? 'datetime-local' : 'date', max: cut('9999-12-31T23:59'), value: cut(useFrom) });
}
