// The most that a cashier or a key may top up in a day.
import { field, input, readYuan } from '../../shared/form.js';
import { money } from '../../shared/format.js';
import { t } from '../../shared/language.js';

/** @param {number} [fen] */
export const limitAsTyped = (fen) => (fen === undefined ? '' : String(fen / 100));

/** @param {number} [fen] */
export const limitField = (fen) => field(t('每日充值上限（元）', 'Daily top-up limit (¥)'), input('topUpLimit', { inputmode: 'decimal', value: limitAsTyped(fen) }),
  t('一天内充值的总额；留空则不限', 'For all of a day’s top-ups together. Leave empty for no limit'));

/**
 * An emptied field is null, which removes the limit. A field that is not there changes nothing.
 * @param {Values} values
 */
export function readLimit(values) {
  if (!('topUpLimit' in values)) return undefined;
  return values.topUpLimit ? readYuan(values, 'topUpLimit') : null;
}

/** @param {number} [fen] */
export const limitInWords = (fen) => (fen === undefined ? t('充值不限额', 'No top-up limit') : t(`每日最多充值 ${money(fen)}`, `Top-up limit ${money(fen)} a day`));
