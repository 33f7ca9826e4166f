// Reads times of day and dates as people type them.
import { Refusal } from '../../shared/api.js';
import { daysAgo } from '../../shared/clock.js';
import { t } from '../../shared/language.js';
import { addDays, daysBetween } from '../parts/calendar.js';

const maxClosedDates = 200;

/** @param {string | number} n */
const twoDigits = (n) => String(n).padStart(2, '0');

/**
 * Reads "11:30", "１１：３０", "11.30", "1130", "11", "2pm" or "下午2点半". The end of the day, "24:00", is "00:00".
 * @param {string} typed
 * @returns {string | undefined}
 */
export function parseTimeOfDay(typed) {
  const text = typed.normalize('NFKC').toLowerCase().replace(/\s/g, '').replace(/半$/, '30');
  const match = /^(凌晨|早上|上午|中午|下午|晚上)?(\d{1,2})[:.。,点时]?(?:(\d\d)分?|整)?(am|pm)?$/.exec(text);
  if (!match) return undefined;
  const [, before = '', typedHour, minutes = '00', after = ''] = match;
  let hour = Number(typedHour);
  if (hour < 12 && /下午|晚上|pm/.test(before + after) || hour < 3 && /中午/.test(before)) hour += 12;
  else if (hour === 12 && /凌晨|晚上|am/.test(before + after)) hour = 0;
  return Number(minutes) < 60 && hour * 60 + Number(minutes) <= 24 * 60 ? `${twoDigits(hour % 24)}:${minutes}` : undefined;
}

/**
 * Reads "2027-02-06", "2027/2/6", "2027年2月6日" or "20270206". Without a year, it is the first such day from `earliest` on.
 * @param {string} text
 * @param {string} earliest
 * @returns {string | undefined}
 */
function parseDate(text, earliest) {
  const match = /^(?:(\d{4})[-/.年])?(\d{1,2})[-/.月](\d{1,2})[日号]?$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (!match) return undefined;
  const inYear = `${twoDigits(match[2])}-${twoDigits(match[3])}`;
  const date = `${match[1] ?? Number(earliest.slice(0, 4)) + Number(inYear < earliest.slice(5))}-${inYear}`;
  return Date.parse(date) && addDays(date, 0) === date ? date : undefined; // some browsers take 30 February for a day in March
}

/**
 * Reads a field of dates and stretches of them, such as "2027-01-01, 2027-02-06 ~ 2027-02-12".
 * @param {Values} values
 * @param {string} name
 */
export function readDates(values, name) {
  const text = values[name].normalize('NFKC')
    .replace(/\s*([年月])\s*|\s+(?=[日号])/g, '$1')
    .replace(/\s*(?:[~〜–—至到]+|\bto\b|\s-\s)\s*/gi, '~')
    .replace(/([./月]\d\d?[日号]?)-/g, '$1~'); // a hyphen joins two dates only where they are not written with hyphens
  const dates = new Set(text.split(/[\s,;、。]+/).filter(Boolean).flatMap((part) => {
    const ends = part.split('~');
    const first = parseDate(ends[0], daysAgo(0));
    const last = first && parseDate(ends[ends.length - 1].replace(/^(?=\d\d?[日号]?$)/, first.slice(0, 8)), first); // an end may be just a day
    if (!first || !last || last < first || ends.length > 2) {
      throw new Refusal('invalid', t(`“${part}”不是日期，请写成 2027-02-06`, `“${part}” is not a date such as 2027-02-06`), name);
    }
    return Array.from({ length: Math.min(daysBetween(first, last), maxClosedDates) + 1 }, (_, days) => addDays(first, days));
  }));
  if (dates.size > maxClosedDates) throw new Refusal('invalid', t(`最多 ${maxClosedDates} 天`, `Enter at most ${maxClosedDates} days`), name);
  return [...dates].sort();
}

/**
 * Writes dates as readDates() reads them.
 * @param {string[]} dates
 */
export function writeDates(dates) {
  const has = (/** @type {string} */ date, /** @type {number} */ away) => dates.includes(addDays(date, away));
  return [...dates].sort().map((date) => (has(date, 1) ? (has(date, -1) ? '' : `${date} ~ `) : `${date}, `)).join('').slice(0, -2);
}
