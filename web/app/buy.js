import { asRefusal, needLogin, postOnce } from '../shared/api.js';
import { fill, h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { go } from '../shared/router.js';
import { button, notice, toast } from '../shared/ui.js';
import { buyLabel, flashSale, phaseName, phaseOf, voucherCard } from '../shared/voucher.js';

/**
 * A voucher's card with its buy button, which stays locked until the outcome is known.
 * @param {Voucher} voucher
 */
export function offer(voucher) {
  const outcome = h('div', { class: 'outcome' });
  // While a try is unresolved the buyer may hold the last unit, so asking again must stay possible.
  let unresolved = false;

  const buy = button('', async () => {
    needLogin();
    fill(outcome);
    try {
      const { id, fresh } = await order(voucher, () => {
        unresolved = true;
        fill(outcome, notice('info', t('正在确认结果，请稍候…', 'Checking whether you got it…')));
      });
      toast(fresh || unresolved ? t('下单成功！', 'It’s yours!') : t('你已经抢到过这张券', 'You already have this voucher'));
      if (outcome.isConnected) await go(`/orders/${id}`);
    } catch (error) {
      const refusal = asRefusal(error);
      unresolved = refusal.uncertain;
      if (refusal.code === 'sold_out') voucher.stock = 0;
      fill(outcome, notice(unresolved ? 'warn' : 'bad', refusal.message));
    }
  }, 'primary');

  const element = voucherCard(voucher, buy, () => {
    if (buy.hasAttribute('aria-busy')) return;
    buy.disabled = phaseOf(voucher) !== 'open' && !unresolved;
    const label = unresolved ? t('再试一次', 'Try again') : buy.disabled ? phaseName(voucher) : buyLabel(voucher);
    if (buy.textContent !== label) fill(buy, label);
  });
  element.querySelector('.face')?.after(outcome);
  return element;
}

/**
 * @param {Voucher} voucher
 * @param {() => void} onRetry
 * @returns {Promise<{id: string, fresh: boolean}>}
 */
async function order(voucher, onRetry) {
  try {
    const id = voucher.type === flashSale
      ? await postOnce(`voucher-order/seckill/${voucher.id}`, undefined, onRetry)
      : await postOnce('voucher-order', { voucherId: voucher.id }, onRetry);
    return { id, fresh: true };
  } catch (error) {
    const refusal = asRefusal(error);
    if (refusal.code !== 'already_ordered') throw refusal;
    return { id: String(refusal.data), fresh: false };
  }
}
