import { root } from './api.js';
import { countdown, until } from './clock.js';
import { h } from './dom.js';
import { count, duration, earlier, price } from './format.js';
import { icon } from './icon.js';
import { t } from './language.js';
import { publicUrl } from './meta.js';
import { termsList } from './terms.js';
import { badge } from './ui.js';

export const flashSale = 1;
export const listed = 1;
export const paused = 2;
export const withdrawn = 3;

/** @type {Record<ReturnType<typeof phaseOf>, [Tone, string]>} */
const phases = {
  paused: ['warn', t('已暂停', 'Paused')],
  withdrawn: ['plain', t('已下架', 'Withdrawn')],
  upcoming: ['info', t('即将开始', 'Upcoming')],
  ended: ['plain', t('已结束', 'Ended')],
  soldOut: ['bad', t('已抢光', 'Sold out')],
  open: ['good', t('销售中', 'On sale')],
};

/** @param {Pick<Voucher, 'mode'>} v */
export const isDraw = (v) => v.mode === 'draw';

/** @param {Voucher} v */
export const hasLine = (v) => isDraw(v) || !!v.waitlist;

/**
 * Whether the way to a unit is now to enter or to wait, and not to buy.
 * @param {Voucher} v
 */
export const isJoinable = (v) => hasLine(v) && phaseOf(v) === (isDraw(v) ? 'open' : 'soldOut');

/**
 * When selling stops, if ever.
 * @param {Voucher} v
 * @returns {string | undefined}
 */
const closes = (v) => earlier(v.endTime, v.useBy);

/**
 * Where a voucher stands by the server's clock. A draw is open while it takes entries.
 * @param {Voucher} v
 */
export function phaseOf(v) {
  const end = closes(v);
  if (v.status === withdrawn) return 'withdrawn';
  if (end && until(end) <= 0) return 'ended';
  if (v.status !== listed) return 'paused';
  if (v.beginTime && until(v.beginTime) > 0) return 'upcoming';
  // While anyone waits, whatever stock there is is theirs.
  return !isDraw(v) && (v.stock === 0 || v.waiting) ? 'soldOut' : 'open';
}

/**
 * Running sales, then ordinary vouchers, coming sales (the next one first), and what cannot be bought any more.
 * @param {Voucher[]} vouchers
 */
export function runningFirst(vouchers) {
  const rank = (/** @type {Voucher} */ v) => ({ open: v.type === flashSale ? 0 : 2, soldOut: 1, upcoming: 3, paused: 4, ended: 5, withdrawn: 6 })[phaseOf(v)];
  const opens = (/** @type {Voucher} */ v) => (phaseOf(v) === 'upcoming' ? Date.parse(v.beginTime ?? '') : 0);
  return [...vouchers].sort((a, b) => rank(a) - rank(b) || opens(a) - opens(b) || b.id - a.id);
}

/**
 * @param {Voucher} v
 * @returns {[Tone, string]}
 */
function phaseLabel(v) {
  if (isJoinable(v)) return isDraw(v) ? ['good', t('报名中', 'Open')] : ['warn', t('可候补', 'Waiting list')];
  return isDraw(v) && phaseOf(v) === 'ended' ? ['plain', t('报名已截止', 'Closed')] : phases[phaseOf(v)];
}

/** @param {Voucher} v */
export const phaseName = (v) => phaseLabel(v)[1];

/** @param {Voucher} v */
export const phaseBadge = (v) => badge(...phaseLabel(v));

/** @param {Voucher} v */
export function buyLabel(v) {
  if (isDraw(v)) return t('报名抽签', 'Enter the draw');
  if (!v.payValue) return t('免费领取', 'Claim');
  return v.type === flashSale ? t('立即抢购', 'Grab it') : t('购买', 'Buy');
}

/**
 * The time to a flash sale's start or end, or ''.
 * @param {Voucher} v
 */
export function timing(v) {
  const [phase, end] = [phaseOf(v), closes(v)];
  if (!v.beginTime || !end || phase === 'ended' || phase === 'withdrawn') return '';
  const wait = countdown(until(phase === 'upcoming' ? v.beginTime : end));
  if (isDraw(v) && phase !== 'upcoming') return t(`距开奖 ${wait}`, `Drawn in ${wait}`);
  return phase === 'upcoming' ? t(`距开始 ${wait}`, `Starts in ${wait}`) : t(`距结束 ${wait}`, `Ends in ${wait}`);
}

/**
 * All that time alone changes about a voucher.
 * @param {Voucher} v
 */
export const voucherClock = (v) => phaseOf(v) + timing(v);

/**
 * The address of a voucher's page, for sharing.
 * @param {number} id
 */
export const voucherLink = (id) => `${(publicUrl() || root.href).replace(/\/+$/, '')}/app/#/voucher/${id}`;

/**
 * A voucher as buyers see it. The console's preview is this same card.
 * @param {Voucher} v
 * @param {Child} action
 * @param {object} [parts]
 * @param {string} [parts.note] It stands under the action, in place of the stock.
 * @param {string} [parts.href] Where the title leads.
 * @param {Child} [parts.mine] What the buyer already has of it.
 */
export function voucherCard(v, action, { note, href, mine } = {}) {
  const flash = v.type === flashSale;
  const kind = isDraw(v) ? [t('抽签', 'Draw'), v.seriesId && t(' · 定期举行', ' · repeats')] : [t('限时秒杀', 'Flash sale'), v.seriesId && t(' · 定期开抢', ' · repeats')];
  return h('article', { class: 'voucher', 'data-key': v.id, 'data-phase': phaseOf(v) },
    flash && h('p', { class: 'strip' }, h('strong', {}, kind), h('span', { role: 'timer' }, timing(v))),
    h('div', { class: 'face' },
      h('div', {}, h('h3', {}, href ? h('a', { href }, v.title, icon('next')) : v.title), v.subTitle && h('p', { class: 'muted' }, v.subTitle), prices(v)),
      h('div', { class: 'buy' }, action, flash && h('span', { class: 'muted' }, note ?? stockLeft(v)))),
    mine,
    termsList(v, [lineInWords(v), v.payValue ? paymentInWords(v) : ''].filter(Boolean)));
}

/** @param {Voucher} v */
export const prices = (v) => h('p', { class: 'prices' }, h('strong', {}, priceOrFree(v.payValue)),
  h('span', { class: 'muted' }, t(`价值 ${price(v.actualValue)}`, `worth ${price(v.actualValue)}`)));

/** @param {number} fen */
export const priceOrFree = (fen) => (fen ? price(fen) : t('免费', 'Free'));

/**
 * The units that are left or, where those are not for the taking, how many buyers want one.
 * @param {Voucher} v
 */
export function stockLeft(v) {
  const { stock, waiting } = v;
  if (stock === undefined) return '';
  if (isDraw(v) && phaseOf(v) !== 'ended') {
    return [t(`共 ${count(stock)} 份`, stock === 1 ? '1 unit' : `${count(stock)} units`), demand(v) && [' ', h('span', { class: 'whole' }, `(${demand(v)})`)]];
  }
  return waiting || isDraw(v) ? demand(v) : t(`剩余 ${count(stock)} 份`, `${count(stock)} left`);
}

/**
 * How many wait or have entered, or ''.
 * @param {Voucher} v
 */
export function demand(v) {
  if (!v.waiting) return '';
  const n = count(v.waiting);
  return isDraw(v) && phaseOf(v) !== 'ended' ? t(`${n} 人报名`, `${n} entered`) : t(`${n} 人候补`, `${n} waiting`);
}

/** @param {Voucher} v */
function lineInWords(v) {
  if (isDraw(v)) return t('抽签发售，早报晚报机会相同', 'Given out by lot: entering early or late gives the same chance');
  return v.waitlist ? t('售罄后可排队候补', 'Has a waiting list once it is sold out') : '';
}

/** @param {Voucher} v */
function paymentInWords(v) {
  if (!v.payWithin) return t('可到店付款', 'You may pay at the counter');
  const time = duration(v.payWithin);
  return isDraw(v) ? t(`中签后 ${time}内支付`, `Pay within ${time} of winning`) : t(`下单后 ${time}内支付`, `Pay within ${time} of ordering`);
}
