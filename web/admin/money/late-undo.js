// An owner's undoing of a redemption. Unlike the counter's it has no time limit, and so needs a reason.
import { get } from '../../shared/api.js';
import { until } from '../../shared/clock.js';
import { ask } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { field, select } from '../../shared/form.js';
import { money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { atCounter, free, fromBalance, redeemed } from '../../shared/order.js';
import { button, notice, toast } from '../../shared/ui.js';
import { withdrawn } from '../../shared/voucher.js';
import { handBack, ticketName, undo } from '../counter/redemption.js';
import { reasonField } from '../parts/reason.js';

/**
 * @param {Order} order
 * @param {(fen: number) => void} onCashOwed
 */
export const undoButton = (order, onCashOwed) => order.status === redeemed
  && button(t('撤销核销…', 'Undo redemption…'), (pressed) => askToUndo(order, onCashOwed, pressed), 'danger');

/**
 * The choices of what becomes of the order: it stands again, or it ends.
 * @param {Order} order
 * @returns {[keep: string, end: string]}
 */
function sequels({ payType, payValue }) {
  const [again, cancel, amount] = [t('顾客可以再次使用', 'The buyer may use it again'), t('取消订单', 'Cancel the order'), money(payValue)];
  if (payType === atCounter) return [t('保留订单，改回未支付', 'Keep the order, as unpaid'), cancel];
  if (payType === free) return [again, cancel];
  return [again, payType === fromBalance ? t(`退款 ${amount} 到余额`, `Refund ${amount} to the balance`) : t(`原路退款 ${amount}`, `Refund ${amount} the way it came`)];
}

/**
 * Why the order could not stand again, if so.
 * @param {Order} order
 */
async function whyOver({ voucherId, useBy }) {
  if (useBy && until(useBy) <= 0) return t('已过使用期限，订单不能保留', 'Its last day has passed, so the order cannot stay');
  /** @type {Progress} */
  const { status } = await get(`voucher/${voucherId}/progress`);
  return status === withdrawn && t('这张券已下架，订单不能保留', 'The voucher is withdrawn, so the order cannot stay');
}

/**
 * @param {Order} order
 * @param {(fen: number) => void} onCashOwed
 * @param {Element} pressed
 */
async function askToUndo(order, onCashOwed, pressed) {
  const [[keep, end], over] = [sequels(order), await whyOver(order)];
  if (!pressed.isConnected) return;
  const choice = select('refund', over ? [['true', end]] : [['', t('请选择', 'Choose')], ['false', keep], ['true', end]]);
  choice.required = true;
  const body = [
    h('p', {}, t('撤销计入今天的对账单，已结束的日期不变。', 'It goes on today’s statement. Past days stay as they are.')),
    order.payType === atCounter && notice('warn', [t('这一单是到店付款。', 'It was paid at the counter. '), handBack(order.payValue)]),
    field(t('撤销之后', 'Afterwards'), choice, over),
    reasonField(t('记入订单记录，顾客也能看到', 'It goes into the order’s history, which the buyer sees too'), true),
  ];
  ask({ title: t('撤销这次核销？', 'Undo this redemption?'), body, yes: t('撤销核销', 'Undo redemption'), danger: true }, async ({ reason, refund }, origin) => {
    /** @type {Ticket} */
    const ticket = await undo({ shopId: order.shopId, orderId: order.id, name: ticketName(order), reason, refund: refund === 'true' }, origin);
    if (ticket.handBack) onCashOwed(ticket.handBack);
    toast(t('已撤销核销', 'The redemption is undone'));
  });
}
