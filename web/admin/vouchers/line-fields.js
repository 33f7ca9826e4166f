// How a flash sale's units are given out: by a race, with or without a waiting list, or by a draw.
import { fill, h } from '../../shared/dom.js';
import { field, input, row, select } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { flashSale } from '../../shared/voucher.js';
import { shownWhen } from '../parts/fold.js';

/** Enough for honest changes of mind, and too few to hold a unit by cancelling and buying again. */
export const suggestedMaxCancels = 3;

/**
 * @param {Partial<Voucher>} v It has an ID only if it is being edited.
 * @param {HTMLSelectElement} kind
 * @returns {{mode: Child, line: Child, payWithin: Child}} The time to pay is among them, since a line needs one.
 */
export function lineFields(v, kind) {
  const mode = select('mode', [['race', t('抢购：先到先得', 'Race: first come, first served')], ['draw', t('抽签：报名后随机排序', 'Draw: enter, then by lot')]], v.mode);
  mode.disabled = !!v.id;
  const waitlist = select('waitlist', [['false', t('不开启', 'None')], ['true', t('开启', 'Buyers may wait in line')]], String(!!v.waitlist));
  const minutes = input('payWithin', { inputmode: 'decimal', value: v.payWithin && Number((v.payWithin / 60).toFixed(2)) });
  const [modeHint, payHint] = [h('span'), h('span')];
  const payWithin = field(t('支付时限（分钟）', 'Minutes to pay'), minutes, payHint);
  const explain = () => {
    const draw = mode.value === 'draw';
    minutes.required = Number(kind.value) === flashSale && (draw || waitlist.value === 'true');
    payWithin.querySelector('label')?.classList.toggle('required', minutes.required);
    fill(modeHint, draw && t('开始到结束之间报名，结束时开奖。', 'Buyers enter between the start and the end, when the lot is drawn. '), t('发布后不能更改。', 'It cannot change once published.'));
    fill(payHint, minutes.required ? t('超时则让给下一位。请留足时间，顾客未必马上看到', 'Then it goes to the next in line. Leave buyers time to notice their turn')
      : t('留空则一直保留，可到店付款', 'Leave empty to hold orders for paying at the counter'));
  };
  for (const choice of [kind, mode, waitlist]) choice.addEventListener('input', explain);
  explain();
  return {
    mode: field(t('发售方式', 'Sold by'), mode, modeHint),
    // A draw always has a line, and gives a buyer one order at most.
    line: shownWhen(mode, (chosen) => chosen === 'race', h('fieldset', { class: 'stack' }, row(
      field(t('售罄后候补', 'Waiting list'), waitlist, t('退回或补充的库存按排队顺序发放', 'Once sold out, units that come back go to the front')),
      field(t('每人最多取消（次）', 'Cancellations for each buyer'), input('maxCancels', { inputmode: 'numeric', value: v.maxCancels }),
        t('含超时和退款，用完后不能再下单；留空则不限', 'Expired and refunded orders count too. Leave empty for no limit'))))),
    payWithin,
  };
}
