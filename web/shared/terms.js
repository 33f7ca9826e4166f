// The terms of a voucher, or those that an order was bought under, as a buyer would say them.
import { daysAgo } from './clock.js';
import { h } from './dom.js';
import { deadline, minute } from './format.js';
import { t } from './language.js';

/** Monday comes first, so the API's day N is at N - 1. */
export const weekdayNames = [
  t('周一', 'Mon'), t('周二', 'Tue'), t('周三', 'Wed'), t('周四', 'Thu'), t('周五', 'Fri'), t('周六', 'Sat'), t('周日', 'Sun'),
];

const dayLength = 86_400_000;
/** A sentence names this many stretches of closed dates, and counts the rest. */
const closedInSentence = 4;

/** @param {string[]} items */
const commas = (items) => items.join(t('、', ', '));

/**
 * Plain sentences, without full stops.
 * @param {Voucher | Order} of
 * @returns {string[]}
 */
export function termsInWords(of) {
  const { rules, useFrom, validDays, useHours, allBranches, useBy, payValue } = of;
  return [
    rules,
    limitInWords(of),
    useFrom && t(`${moment(useFrom)} 起可用`, `Usable from ${moment(useFrom)}`),
    validDays && validityInWords(validDays, payValue),
    useHours?.length && t('可用时段：', 'Usable ') + useHours.map(hoursInWords).join(t('；', '; ')),
    closedInWords(closedStretches(of)),
    allBranches && t('所有门店通用', 'Usable at all branches'),
    useBy && t(`${deadline(useBy)} 前使用`, `Use by ${deadline(useBy)}`) + (payValue ? t('，过期自动退款', ', or it is refunded') : ''),
    'maxCancels' in of && of.maxCancels && cancelsInWords(of.maxCancels),
  ].flatMap((sentence) => sentence || []);
}

/**
 * The sentences as a list, or nothing if there are none. Closed dates that their sentence only counts can be unfolded.
 * @param {Voucher | Order} of
 * @param {string[]} [more]
 */
export function termsList(of, more = []) {
  const [sentences, closed] = [[...termsInWords(of), ...more], closedStretches(of)];
  const unfold = (/** @type {string} */ sentence) => closed.length > closedInSentence && sentence === closedInWords(closed)
    && h('details', {}, h('summary', {}, t('全部不可用日期', 'All closed dates')), commas(closed.map(stretchInWords)));
  return sentences.length > 0 && h('ul', { class: 'terms' }, sentences.map((sentence) => h('li', {}, sentence, unfold(sentence))));
}

/** @param {Voucher | Order} of */
function limitInWords(of) {
  const limit = 'mode' in of && of.mode === 'draw' ? 1 : of.limitPerBuyer ?? 1; // a draw has one entry a buyer
  if (limit > 1) return t(`每人限 ${limit} 份`, `Up to ${limit} for each buyer`);
  // Only a flash sale has a limit, and only it has a start.
  return 'beginTime' in of && of.beginTime && t('每人限一份', 'One for each buyer');
}

/** @param {number} most */
const cancelsInWords = (most) => t(`取消、超时或退款满 ${most} 次后不能再下单`,
  `No more orders once ${most} of yours ${most === 1 ? 'is' : 'are'} cancelled, expired or refunded`);

/**
 * @param {number} days
 * @param {number} payValue
 */
function validityInWords(days, payValue) {
  const span = days === 1 ? '1 day' : `${days} days`;
  return payValue ? t(`支付当天及之后 ${days} 天内有效`, `Valid for ${span} after the day of payment`)
    : t(`领取当天及之后 ${days} 天内有效`, `Valid for ${span} after the day it is claimed`);
}

/** @param {string} time */
const moment = (time) => minute(time).replace(' 00:00', '');

/** @param {Hours} hours */
export function hoursInWords({ days, from, to }) {
  if (to === '00:00') return `${daysInWords(days)} ${from === to ? t('全天', 'all day') : `${from}–24:00`}`;
  return `${daysInWords(days)} ${from}–${to <= from ? t(`次日 ${to}`, `${to} (next day)`) : to}`;
}

/** @param {number[]} [days] */
function daysInWords(days = []) {
  if ([0, weekdayNames.length].includes(new Set(days).size)) return t('每天', 'every day');
  return commas(stretches(days).flatMap((stretch) => {
    const names = stretch.map((day) => weekdayNames[day - 1]);
    return names.length > 2 ? t(`${names[0]}至${names.at(-1)}`, `${names[0]}–${names.at(-1)}`) : names;
  }));
}

/**
 * Sorts numbers into groups that each count up by one.
 * @param {number[]} numbers
 */
function stretches(numbers) {
  /** @type {number[][]} */
  const groups = [];
  for (const n of [...new Set(numbers)].sort((a, b) => a - b)) {
    const last = groups.at(-1);
    if (last?.at(-1) === n - 1) last.push(n);
    else groups.push([n]);
  }
  return groups;
}

/** @param {string} date */
const dayNumber = (date) => Date.parse(date) / dayLength;

/**
 * The closed dates from today on, as days since 1970.
 * @param {Terms} terms
 */
const closedStretches = ({ closedDates = [] }) => stretches(closedDates.map(dayNumber).filter((day) => day >= dayNumber(daysAgo(0))));

/** @param {number[][]} closed */
function closedInWords(closed) {
  if (!closed.length) return '';
  const [named, rest] = [commas(closed.slice(0, closedInSentence).map(stretchInWords)), closed.slice(closedInSentence).flat().length];
  return t(`不可用日期：${named}`, `Not usable on ${named}`) + (rest ? t(`，另有 ${rest} 天`, rest > 1 ? ` and ${rest} more days` : ' and 1 more day') : '');
}

/** @param {number[]} days */
function stretchInWords(days) {
  const [first, last] = [days[0], days[days.length - 1]];
  return first === last ? dateInWords(first) : t(`${dateInWords(first)}至${dateInWords(last)}`, `${dateInWords(first)} to ${dateInWords(last)}`);
}

/** @param {number} day */
function dateInWords(day) {
  const date = new Date(day * dayLength);
  const [year, month, dayOfMonth] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  const words = t(`${month}月${dayOfMonth}日`, `${dayOfMonth} ${date.toLocaleString('en', { month: 'short', timeZone: 'UTC' })}`);
  // Within the coming ten months, nobody doubts which year is meant.
  return day - dayNumber(daysAgo(0)) < 300 ? words : t(`${year}年${words}`, `${words} ${year}`);
}
