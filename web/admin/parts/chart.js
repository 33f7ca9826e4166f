import { h, withVariable } from '../../shared/dom.js';
import { count } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { empty } from '../../shared/ui.js';

const gridLines = 5;
const maxLabels = 4;

/**
 * The smallest whole 1, 2 or 5 × 10^n that is at least n.
 * @param {number} n
 */
function roundStep(n) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(n)));
  return power * ([1, 2, 5].find((step) => step * power >= n) ?? 10);
}

/**
 * A bar chart, with one bar for each series at each point.
 * @param {object} chart
 * @param {string[]} chart.series
 * @param {{label: string, values: number[]}[]} chart.points
 * @param {(value: number) => string} [chart.format]
 */
export function barChart({ series, points, format = count }) {
  const peak = Math.max(0, ...points.flatMap((point) => point.values));
  if (!peak) return empty(t('还没有可显示的数据', 'Nothing to chart yet'));
  const step = roundStep(peak / gridLines);
  const steps = Math.ceil(peak / step);
  const labelEvery = Math.ceil(points.length / maxLabels);
  /** @type {(point: typeof points[0]) => string} */
  const describe = ({ label, values }) => [label, ...values.map((value, i) => `${series[i]} ${format(value)}`)].join('\n');
  const highest = points.find((point) => point.values.includes(peak)) ?? points[0];

  const columns = points.map((point, i) => h('div', { class: i < points.length / 2 ? 'column' : 'column late', 'data-tip': describe(point) },
    point.values.map((value, s) => withVariable(h('i', { class: `series-${s}` }), '--share', Math.max(0, value) / (step * steps))),
    i % labelEvery === Math.floor((labelEvery - 1) / 2) && h('span', {}, point.label)));
  return h('figure', { class: 'chart' },
    h('div', { class: 'plot', role: 'img', 'aria-label': t(`柱状图，最高：${describe(highest)}`, `Bar chart. Highest: ${describe(highest)}`) },
      h('div', { class: 'axis' }, Array.from({ length: steps + 1 }, (_, i) => h('span', {}, format((steps - i) * step)))),
      withVariable(h('div', { class: points.length > 62 ? 'columns dense' : 'columns' }, columns), '--steps', steps)),
    series.length > 1 && h('figcaption', { class: 'legend' }, series.map((name, s) => h('span', {}, h('i', { class: `series-${s}` }), name))));
}

/**
 * One bar cut into parts, with their figures below it.
 * @param {[name: string, value: number, tone: Tone][]} parts
 */
export function splitBar(parts) {
  return [
    h('div', { class: 'split' }, parts.map(([, value, tone]) => value > 0 && withVariable(h('i', { class: tone }), '--share', value))),
    h('p', { class: 'legend' }, parts.map(([name, value, tone]) => h('span', {}, h('i', { class: tone }), name, h('strong', {}, count(value))))),
  ];
}

/**
 * A row of headline figures.
 * @param {...([name: string, value: string, note?: string] | false)} figures
 */
export const stats = (...figures) => h('dl', { class: figures.filter(Boolean).length === 5 ? 'stats five' : 'stats' }, figures.map((figure) => figure &&
  h('div', { class: 'card' }, h('dt', {}, figure[0]), h('dd', {}, figure[1]), figure[2] && h('dd', { class: 'muted' }, figure[2]))));
