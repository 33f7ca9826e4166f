import { h } from '../../shared/dom.js';
import { empty } from '../../shared/ui.js';

/**
 * A table that becomes a list of cards on a phone, where the first column is each card's title.
 * @template Row
 * @param {Row[]} rows
 * @param {keyof Row} key The field that tells the rows apart.
 * @param {[title: string, cell: (row: Row) => Child, style?: 'number' | 'wide' | 'number wide' | 'prose' | 'prose long' | 'controls'][]} columns
 * @param {string} whenEmpty
 */
export function table(rows, key, columns, whenEmpty) {
  if (!rows.length) return h('div', { class: 'card' }, empty(whenEmpty));
  return h('div', { class: 'card sheet' }, h('table', {},
    h('thead', {}, h('tr', {}, columns.map(([title, , style]) => h('th', { scope: 'col', class: style }, title)))),
    h('tbody', {}, rows.map((row) => h('tr', { 'data-key': String(row[key]) },
      columns.map(([title, cell, style]) => h('td', { class: style, 'data-title': title }, h('div', {}, cell(row)))))))));
}

/**
 * A cell of two lines.
 * @param {Child} first
 * @param {Child} second
 */
export const twoLines = (first, second) => [first, h('small', { class: 'muted' }, second)];

/** @param {Person | undefined} person */
export const personCell = (person) => person && twoLines(person.phone, person.nickName);
