import { get } from '../../shared/api.js';
import { count } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { badge, card, heading } from '../../shared/ui.js';
import { barChart } from '../parts/chart.js';
import { filtered, filterForm, periodOf } from '../parts/report.js';
import { table } from '../parts/table.js';

const stored = t('订单（SQL）', 'Orders (SQL)');
const issued = t('发号数（Redis）', 'IDs issued (Redis)');

/** @param {Place} place */
export async function dailyView(place) {
  const period = periodOf(place);
  const note = t('全平台的订单数与当日发号计数器。故障可能留下空号；Redis 清空后计数器会丢失。',
    'All shops’ orders beside each day’s ID counter. A fault can leave IDs unused, and an emptied Redis forgets its counters.');
  return [
    heading(t('每日订单', 'Daily orders'), { note }),
    await filtered(filterForm(place, period), () => get('stats/daily', period), counts),
  ];
}

/** @param {DailyCount[]} days */
function counts(days) {
  return [
    card('', barChart({ series: [stored, issued], points: days.map((day) => ({ label: day.date.slice(5), values: [day.orders, day.issued] })) })),
    table([...days].reverse(), 'date', [
      [t('日期', 'Day'), (day) => day.date],
      [stored, (day) => count(day.orders), 'number'],
      [issued, (day) => (day.redisDown ? '—' : count(day.issued)), 'number'],
      [t('对比', 'Compared'), compared, 'number'],
    ], t('这段时间没有记录', 'There are no days in this period')),
  ];
}

/** @param {DailyCount} day */
function compared(day) {
  if (day.redisDown) return badge('warn', t('Redis 暂时不可用', 'Redis is down'));
  const gap = day.issued - day.orders;
  if (gap > 0) return badge('warn', t(`${count(gap)} 个空号`, `${count(gap)} unused`));
  return gap === 0 ? badge('good', t('一致', 'Equal')) : badge('plain', t('计数器已丢失', 'Counter lost'));
}
