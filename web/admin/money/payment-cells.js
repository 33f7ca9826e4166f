// The cells that the lists of payments and of refunds share.
import { h } from '../../shared/dom.js';
import { minute, second } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { paymentBadge, payTypes, refundReasons } from '../../shared/order.js';
import { badge } from '../../shared/ui.js';
import { twoLines } from '../parts/table.js';

/** @param {Payment} payment */
export const transactionCell = ({ transactionId, payType, createTime }) => twoLines(transactionId, `${payTypes[payType]} · ${minute(createTime)}`);

/** @param {{shopId: number, orderId: string}} payment */
export const orderLink = ({ shopId, orderId }) => h('a', { class: 'id', href: `#/shop/${shopId}/orders/${orderId}` }, orderId);

/** @param {Payment} payment */
export const paymentStatusCell = ({ status, reason }) => twoLines(paymentBadge(status), reason && refundReasons[reason]);

/**
 * How sending a refund goes, with the gateway's reason if the last try failed.
 * @param {Payment} payment
 */
export function refundProgressCell({ sending, work }) {
  if (!sending) return work ? twoLines(badge('bad', t('自动退款失败', 'Could not be sent')), work.failure) : badge('warn', t('需人工退款', 'To send by hand'));
  const next = work?.failure && work.dueTime && second(work.dueTime);
  return [twoLines(badge('info', t('正在退回', 'Being sent')), work?.failure), next && h('small', { class: 'muted' }, t(`下次尝试：${next}`, `Next try: ${next}`))];
}
