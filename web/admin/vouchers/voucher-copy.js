import { daysAgo, now, wallClock } from '../../shared/clock.js';
import { addDays, daysBetween } from '../parts/calendar.js';
import { loadSeries } from './series.js';

/**
 * What the form starts with for a new voucher like this one. A sale moves to the next day on which its opening time is still
 * to come, and its days of use move with it. One of a series goes on from that series' end, and a weekly one keeps its weekday.
 * @param {StaffVoucher} voucher
 * @returns {Promise<Partial<Voucher>>}
 */
export async function copyOf(voucher) {
  const series = await loadSeries(voucher);
  const [previous, last] = [series.at(-2), series.at(-1) ?? voucher];
  const present = wallClock(now());
  let days = 0;
  if (voucher.beginTime && last.beginTime) {
    const step = previous?.beginTime && daysBetween(previous.beginTime, last.beginTime) === 7 ? 7 : 1;
    days = daysBetween(voucher.beginTime, last.beginTime) + step;
    while (addDays(voucher.beginTime, days) <= present) days += step;
  }
  const moved = (/** @type {string | undefined} */ time) => (time && addDays(time, days) > present ? addDays(time, days) : undefined);
  return {
    ...voucher, id: undefined, stock: voucher.total,
    beginTime: moved(voucher.beginTime), endTime: moved(voucher.endTime), useFrom: moved(voucher.useFrom), useBy: moved(voucher.useBy),
    closedDates: voucher.closedDates?.filter((date) => date >= daysAgo(0)),
  };
}
