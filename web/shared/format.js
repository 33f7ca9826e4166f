import { t } from './language.js';

/** @param {number} n */
export const count = (n) => n.toLocaleString('en');

/**
 * Writes fen as "¥1,280.50".
 * @param {number} fen
 */
export function money(fen) {
  const size = Math.abs(fen);
  return `${fen < 0 ? '−' : ''}¥${count(Math.floor(size / 100))}.${String(size % 100).padStart(2, '0')}`;
}

/**
 * Writes fen as a price tag does: "¥59", "¥59.90".
 * @param {number} fen
 */
export const price = (fen) => money(fen).replace(/\.00$/, '');

/**
 * The server writes times in the business zone, so they are shown as they came.
 * @param {string} time
 */
export const minute = (time) => time.slice(0, 16).replace('T', ' ');

/**
 * A time by which something must be done. Midnight is written as the end of the day before, which is the last that counts.
 * @param {string} time
 */
export function deadline(time) {
  const [date, clock] = minute(time).split(' ');
  return clock === '00:00' ? `${new Date(Date.parse(date) - 1).toISOString().slice(0, 10)} 24:00` : minute(time);
}

/** @param {string} time */
export const second = (time) => time.slice(0, 19).replace('T', ' ');

/**
 * The first of two times, either of which may be missing.
 * @param {string | undefined} a
 * @param {string | undefined} b
 */
export const earlier = (a, b) => (!a || (b && Date.parse(b) < Date.parse(a)) ? b : a);

/** @param {number} seconds */
export function duration(seconds) {
  /** @type {[number, string][]} */
  const units = [[86_400, t('天', 'd')], [3600, t('小时', 'h')], [60, t('分钟', 'min')]];
  const [size, name] = units.find(([length]) => seconds % length === 0) ?? [1, t('秒', 's')];
  return `${seconds / size} ${name}`;
}

/**
 * Reads a number as people type it ("１,280.5", "¥59", "59元"), in units of 10^-places, without rounding.
 * @param {string} typed
 * @param {number} places
 * @returns {number | undefined} Nothing if it is not a number, or has more decimals.
 */
export function parseDecimal(typed, places) {
  const text = typed.normalize('NFKC').replace(/[¥元]/g, '').replace('。', '.').replace('−', '-').trim();
  const match = /^([+-]?)\s*(\d{0,12}|\d{1,3}(?:,\d{3}){1,3})(?:\.(\d*))?$/.exec(text);
  if (!match || !/\d/.test(text)) return undefined;
  const [, sign, whole, decimals = ''] = match;
  if (/[1-9]/.test(decimals.slice(places))) return undefined;
  return Number(sign + (whole.replaceAll(',', '') || '0') + decimals.padEnd(places, '0').slice(0, places));
}

/**
 * A phone as people type it ("+86 138-0000-0001"), as its 11 digits. Anything else stays as typed.
 * @param {string} typed
 */
export const plainPhone = (typed) => /^(?:0*86)?(\d{11})$/.exec(typed.normalize('NFKC').replace(/\D/g, ''))?.[1] ?? typed;
