import { asRefusal, get, quickTimeout } from '../shared/api.js';
import { t } from '../shared/language.js';
import { notice } from '../shared/ui.js';
import { isDraw } from '../shared/voucher.js';
import { cancelsLeft, myOrders } from './holdings.js';

/**
 * What a buyer should know before they give an order back. It is read at the press, so that it counts what has just expired.
 * @param {Order} order
 * @returns {Promise<Child>}
 */
export async function cancelWarning({ voucherId }) {
  const options = { timeout: quickTimeout };
  try {
    /** @type {Voucher} */
    const voucher = await get(`voucher/${voucherId}`, {}, options);
    if (isDraw(voucher)) return notice('warn', t('它会让给下一位，你不能再参加这次抽签。', 'It goes to the next in line, and you cannot enter this draw again.'));
    if (voucher.maxCancels && cancelsLeft(voucher, await myOrders({ voucherId }, options)) <= 1) {
      return notice('warn', t(`本场每人最多取消或退款 ${voucher.maxCancels} 次。这次之后，你不能再购买或候补本场。`,
        `This sale’s limit on cancelled or refunded orders is ${voucher.maxCancels}. After this one, you cannot order it or wait for it again.`));
    }
    return !!voucher.waiting && notice('info', t('有人在候补，它会让给排在最前面的人。', 'Others are waiting, so it goes to the first in line.'));
  } catch (error) {
    asRefusal(error); // a paused sale hides its terms, and a weak link must not stop a cancellation
    return notice('plain', t('如果本场限制取消次数，这会计为一次。', 'If this sale limits cancellations, this counts as one.'));
  }
}
