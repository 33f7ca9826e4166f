import { defineAction } from '../../shared/attempts.js';
import { until, zone } from '../../shared/clock.js';
import { confirm } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { count, money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { flashSale, isDraw } from '../../shared/voucher.js';
import { addDays } from '../parts/calendar.js';
import { daysApart } from './repeat.js';

/** @typedef {import('./voucher-input.js').VoucherInput} VoucherInput */

export const publish = defineAction({
  name: 'publish',
  addsUp: true,
  request: (/** @type {Voucher} */ body) => ({ path: Number(body.type) === flashSale ? 'voucher/seckill' : 'voucher', body }),
  describe: ({ title, payValue }) => t(`以 ${money(payValue)} 发布“${title}”`, `Publishing “${title}” at ${money(payValue)}`),
  subject: ({ shopId }) => shopId,
  sequel: ({ shopId }, outcome) => outcome.done && h('a', { href: `#/shop/${shopId}/vouchers/${outcome.result}` }, t('查看优惠券', 'See voucher')),
});

/**
 * Asks first about terms that the server takes, but that are most likely a slip.
 * @param {VoucherInput} changes In the API's units, with times as typed.
 * @param {Partial<Voucher>} saved
 * @param {string} yes
 */
export async function checkMeant(changes, saved, yes) {
  const isPast = (/** @type {string | undefined} */ typed) => typed && until(typed + zone.offset) <= 0;
  const { payValue = 0, actualValue = 0 } = { ...saved, ...changes };
  const doubts = [
    isPast(changes.endTime) && t('结束时间已经过去，没有人能购买。', 'The end time has passed, so nobody can buy it.'),
    isPast(changes.useBy) && t('使用期限已经过去，没有人能购买。', 'The use-by time has passed, so nobody can buy it.'),
    (changes.stock ?? changes.total) === 0 && (isDraw({ ...saved, ...changes })
      ? t('库存为 0，没有人能中签。', 'It has no units, so nobody can win.') : t('库存为 0，会显示为已抢光。', 'It has no units, so it will show as sold out.')),
    changes.payValue === 0 && t('售价为 0，顾客无需付款即可领取。', 'The price is 0, so buyers get it free.'),
    ('payValue' in changes || 'actualValue' in changes) && payValue > actualValue
      && t(`售价 ${money(payValue)} 高于面值 ${money(actualValue)}。`, `The price, ${money(payValue)}, is above its worth of ${money(actualValue)}.`),
    changes.waitlist === false && saved.waiting
      && t(`关闭候补后，正在排队的 ${count(saved.waiting)} 人会失去位置。`, `Turning the waiting list off ends the line, with ${count(saved.waiting)} still in it.`),
    salesOverlap(changes),
  ].filter(Boolean);
  if (doubts.length) await confirm({ title: t('确定没有填错？', 'Is this what you mean?'), body: doubts.map((doubt) => h('p', {}, doubt)), yes });
}

/** @param {VoucherInput} voucher */
const salesOverlap = ({ repeat, beginTime, endTime }) => repeat && beginTime && endTime && endTime > addDays(beginTime, daysApart(repeat))
  && t('上一场还没结束，下一场就会开始。结束时间应填第一场的。', 'Each sale will still be open when the next one starts. The end time is that of the first sale.');
