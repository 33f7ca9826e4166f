import { get, getPage, quickTimeout } from '../../shared/api.js';
import { defineAction } from '../../shared/attempts.js';
import { ask } from '../../shared/dialog.js';
import { follow } from '../../shared/follow.js';
import { money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { paymentSent, payTypes, refundReasons } from '../../shared/order.js';
import { loadPage, pager } from '../../shared/paging.js';
import { button, heading, toast } from '../../shared/ui.js';
import { table, twoLines } from '../parts/table.js';
import { orderLink, refundProgressCell, transactionCell } from './payment-cells.js';

const markSent = defineAction({
  name: 'mark-sent',
  request: (/** @type {Payment} */ { shopId, id }) => ({ path: `shop/${shopId}/refunds-owed/${id}/sent` }),
  describe: ({ amount, transactionId }) => t(`标记 ${transactionId} 的 ${money(amount)} 已退回`, `Marking ${money(amount)} of ${transactionId} as sent back`),
  subject: ({ id }) => id,
  find: async ({ orderId, payType, transactionId }) => {
    /** @type {Order} */
    const { payments = [] } = await get(`voucher-order/${orderId}`, {}, { timeout: quickTimeout });
    return { done: payments.some((p) => p.payType === payType && p.transactionId === transactionId && p.status === paymentSent) };
  },
});

/** @param {ShopPlace} place */
export async function refundsView(place) {
  const note = t('“正在退回”的会自动退回。其余的请先原路退款，再在这里标记。',
    'One that is being sent goes back by itself. Send any other back by the way it was paid, then mark it here.');
  return [heading(t('待退款', 'Refunds owed'), { note }), await follow({
    load: () => loadPage(place, (page) => getPage(`shop/${place.shop.id}/refunds-owed`, page)),
    draw: (page) => [owed(page.rows), pager(place, page)],
  })];
}

/** @param {Payment[]} payments */
const owed = (payments) => table(payments, 'id', [
  [t('交易', 'Transaction'), transactionCell],
  [t('订单', 'Order'), orderLink, 'wide'],
  [t('金额', 'Amount'), (p) => twoLines(money(p.amount), p.reason && refundReasons[p.reason]), 'number'],
  [t('进度', 'Progress'), refundProgressCell, 'prose'],
  [t('操作', 'Action'), (p) => !p.sending && button(t('标记已退', 'Mark as sent'), () => askIfSent(p)), 'controls'],
], t('没有待退的款项', 'Nothing is owed'));

/** @param {Payment} payment */
function askIfSent(payment) {
  const [amount, way] = [money(payment.amount), payTypes[payment.payType]];
  const body = t(`确认已退回 ${amount}（${way}）。此操作只作记录，不会转账。`, `Confirm that ${amount} (${way}) went back. This only records it; it moves no money.`);
  ask({ title: t('已经退款了吗？', 'Has it been sent?'), body, yes: t('已退款', 'It was sent') }, async (_, origin) => {
    await markSent(payment, origin);
    toast(t('已标记', 'Marked as sent'));
  });
}
