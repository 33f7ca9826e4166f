import { Refusal } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { field, input } from '../../shared/form.js';
import { icon } from '../../shared/icon.js';
import { t } from '../../shared/language.js';
import { weekdayNames } from '../../shared/terms.js';
import { button } from '../../shared/ui.js';
import { parseTimeOfDay } from './typed-times.js';

const maxRows = 21;
const everyDay = weekdayNames.map((_, i) => i + 1);

/**
 * Rows of weekdays and times. The form sees one hidden control that holds them all, and so treats them as any other field.
 * @param {Hours[]} saved
 */
export function hoursField(saved) {
  const label = t('可用时段', 'Hours of use');
  const control = input('useHours', { type: 'hidden' });
  const rows = h('div', { class: 'slot' });
  const collect = () => {
    control.value = rows.children.length ? JSON.stringify([...rows.children].map(readRow)) : '';
    add.hidden = rows.children.length >= maxRows;
    control.dispatchEvent(new Event('input', { bubbles: true }));
  };
  const remove = (/** @type {Element} */ row) => {
    row.remove();
    collect();
    add.focus();
  };
  const add = button([icon('plus'), t('添加时段', 'Add hours')], () => {
    rows.appendChild(hoursRow({ days: everyDay, from: '', to: '' }, remove)).querySelector('input')?.focus();
    collect();
  });
  rows.append(...saved.map((hours) => hoursRow(hours, remove)));
  rows.addEventListener('input', collect);
  collect();
  const element = field(label, control, t('不添加则随时可用。结束早于开始，表示到次日', 'With none, any time will do. An end before the start is on the next day'));
  control.after(h('div', { class: 'hours', role: 'group', 'aria-label': label }, rows, add));
  return element;
}

/**
 * @param {Hours} hours
 * @param {(row: Element) => void} remove
 */
function hoursRow({ days, from, to }, remove) {
  /** @type {(label: string, value: string, placeholder: string) => Child} */
  const time = (label, value, placeholder) => {
    const tidy = () => { box.value = parseTimeOfDay(box.value) ?? box.value; };
    const box = h('input', { value, placeholder, inputmode: 'decimal', autocomplete: 'off', onchange: tidy });
    return h('label', { class: 'time' }, label, box);
  };
  /** @type {HTMLElement} */
  const row = h('div', { class: 'hours-row' },
    h('div', { class: 'weekdays' }, everyDay.map((day) => h('label', {},
      h('input', { type: 'checkbox', value: day, checked: days.includes(day) }), h('span', {}, weekdayNames[day - 1])))),
    h('div', { class: 'times' }, time(t('从', 'From'), from, '11:00'), time(t('到', 'To'), to, '14:00'),
      button(t('删除', 'Remove'), () => remove(row), 'quiet')));
  return row;
}

/**
 * @param {Element} row
 * @returns {Hours} With its times as typed.
 */
function readRow(row) {
  const boxes = [...row.querySelectorAll('input')];
  const [from, to] = boxes.slice(everyDay.length).map((box) => box.value.trim());
  return { days: everyDay.filter((day) => boxes[day - 1].checked), from, to };
}

/**
 * @param {Values} values
 * @param {string} name
 * @returns {Hours[]}
 */
export const readHours = (values, name) => JSON.parse(values[name]).map((/** @type {Hours} */ typed) => {
  if (!typed.days.length) throw new Refusal('invalid', t('每个时段至少选择一天', 'Choose at least one day in each row'), name);
  const [from, to] = [parseTimeOfDay(typed.from), parseTimeOfDay(typed.to)];
  if (!from || !to) throw new Refusal('invalid', t('每个时段都要有开始和结束时间，如 11:00', 'Give each row a start and an end, such as 11:00'), name);
  return { days: typed.days, from, to };
});
