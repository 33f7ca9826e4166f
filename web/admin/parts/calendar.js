// Sums on dates and times as the business zone writes them. They count days on the wall, so daylight saving cannot shift them.
import { nearDay } from '../../shared/clock.js';
import { weekdayNames } from '../../shared/terms.js';

const dayLength = 86_400_000;

/** @param {string} time A date, with or without a time after it. */
const midnightOf = (time) => new Date(time.slice(0, 10));

/**
 * Keeps the time of day, if there is one, to the minute.
 * @param {string} time
 * @param {number} days
 */
export const addDays = (time, days) => new Date(+midnightOf(time) + days * dayLength).toISOString().slice(0, 10) + time.slice(10, 16);

/**
 * @param {string} from
 * @param {string} to
 */
export const daysBetween = (from, to) => (+midnightOf(to) - +midnightOf(from)) / dayLength;

/** @param {string} time */
export const weekdayOf = (time) => weekdayNames[(midnightOf(time).getUTCDay() + 6) % 7];

/**
 * Writes "Mon 2027-02-08 11:00".
 * @param {string} time
 */
export const withWeekday = (time) => `${weekdayOf(time)} ${time.slice(0, 16).replace('T', ' ')}`;

/**
 * Writes a time as a cashier would tell it to a buyer: "today 11:00", or with its date if it is after tomorrow.
 * @param {string} time
 */
export function whenAhead(time) {
  const day = nearDay(time);
  return day ? `${day} ${time.slice(11, 16)}` : withWeekday(time);
}
