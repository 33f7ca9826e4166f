// Publishing a sale as a series.
import { h } from '../../shared/dom.js';
import { field, input, row, select } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { card } from '../../shared/ui.js';
import { addDays, weekdayOf, withWeekday } from '../parts/calendar.js';
import { fold, shownWhen } from '../parts/fold.js';

/** @param {Repeat} repeat */
export const daysApart = ({ every }) => (every === 'week' ? 7 : 1);

export function repeatFields() {
  const every = select('every', [['', t('不重复', 'Only once')], ['day', t('每天', 'Every day')], ['week', t('每周', 'Every week')]]);
  // The count is named as the API's whole object is, so that a refusal of that finds it.
  const times = field(t('总场次', 'Sales in all'), input('repeat', { inputmode: 'numeric', required: true, value: 7 }),
    t('2 到 31 场，每场库存相同', 'From 2 to 31, each with these units'));
  return fold({ title: t('重复开抢', 'Repeat'), note: t('每天或每周', 'Daily or weekly') },
    row(field(t('频率', 'How often'), every), shownWhen(every, Boolean, h('fieldset', { class: 'stack' }, times))));
}

/**
 * The days on which a series that is still to be published will open.
 * @param {import('./voucher-input.js').VoucherInput} draft
 */
export function plannedDates({ repeat, beginTime, mode }) {
  if (!repeat || !beginTime) return null;
  const starts = Array.from({ length: repeat.times }, (_, i) => addDays(beginTime, i * daysApart(repeat)));
  const [time, last] = [beginTime.slice(11, 16), withWeekday(starts[starts.length - 1].slice(0, 10))];
  return card(t(`共 ${repeat.times} 场，每场 ${time} ${mode === 'draw' ? '开始报名' : '开抢'}`, `${repeat.times} sales, each opening at ${time}`),
    h('ol', { class: 'planned' }, starts.map((start) => h('li', {}, h('span', { class: 'muted' }, weekdayOf(start)), ' ', start.slice(5, 10)))),
    h('p', { class: 'muted' }, t(`最后一场：${last}`, `The last is on ${last}`)));
}
