// Turns what was typed in the voucher form into the API's units.
import { asRefusal, Refusal } from '../../shared/api.js';
import { readWhole, readYuan } from '../../shared/form.js';
import { parseDecimal } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { readHours } from './hours-field.js';
import { readDates } from './typed-times.js';

/** @typedef {Partial<Voucher> & {repeat?: Repeat, total?: number}} VoucherInput A term that is to be removed is null. */
/** @typedef {(values: Values, name: string) => unknown} Reader */

const maxPayMinutes = 365 * 24 * 60;

/**
 * Reads a count, which may have its unit after it, as in "30天".
 * @param {number} least
 * @param {number} most
 * @returns {Reader}
 */
const countFrom = (least, most) => (values, name) => {
  const n = parseDecimal(values[name].replace(/(?:[天份张场次]|days?|times)$/i, ''), 0) ?? -1;
  if (n < least || n > most) throw new Refusal('invalid', t(`请输入 ${least} 到 ${most} 的整数`, `Enter a whole number from ${least} to ${most}`), name);
  return n;
};

/** @type {Reader} */
function readSecondsToPay(values, name) {
  const minutes = (parseDecimal(values[name], 2) ?? 0) / 100;
  if (minutes > 0 && minutes <= maxPayMinutes) return Math.round(minutes * 60);
  throw new Refusal('invalid', t(`请输入大于 0、不超过 ${maxPayMinutes} 的分钟数`, `Enter minutes above 0, up to ${maxPayMinutes}`), name);
}

/**
 * Times go with no zone, which the server reads as the business zone.
 * @type {Reader}
 */
const readTime = (values, name) => (values[name].includes('T') ? values[name] : `${values[name]}T00:00`);

/**
 * A field that is not here is text. An empty one that is here is null.
 * @type {Record<string, Reader>}
 */
const readers = {
  type: readWhole,
  payValue: readYuan,
  actualValue: readYuan,
  stock: readWhole,
  total: readWhole,
  beginTime: readTime,
  endTime: readTime,
  repeat: (values, name) => ({ every: values.every, times: countFrom(2, 31)(values, name) }),
  waitlist: (values, name) => values[name] === 'true',
  maxCancels: countFrom(1, 100),
  payWithin: readSecondsToPay,
  useBy: readTime,
  limitPerBuyer: countFrom(1, 100),
  allBranches: () => true,
  useFrom: readTime,
  validDays: countFrom(1, 3650),
  useHours: readHours,
  closedDates: readDates,
};

/** Choices that steer the form, and are no fields of the API. */
const notSent = ['every', 'scope'];

/** @type {Reader} */
const read = (values, name) => (readers[name] ? (values[name] ? readers[name](values, name) : null) : values[name]);

/**
 * Refuses the first field that it cannot read.
 * @param {Values} values
 * @returns {VoucherInput}
 */
export const toAPI = (values) => Object.fromEntries(Object.keys(values).filter((name) => !notSent.includes(name)).map((name) => [name, read(values, name)]));

/**
 * Leaves out what is empty or half typed.
 * @param {Values} values
 * @returns {VoucherInput}
 */
export const readableSoFar = (values) => Object.fromEntries(Object.keys(values).filter((name) => values[name]).flatMap((name) => {
  try {
    return [[name, read(values, name)]];
  } catch (error) {
    asRefusal(error);
    return [];
  }
}));
