// What the counter shows of an order. A verdict is an answer at one moment, so it is not redrawn under the cashier's
// eyes. Its buttons name what it showed, and the server refuses them if that has changed.
import { asRefusal } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { minute, money, second } from '../shared/format.js';
import { t } from '../shared/language.js';
import { paid, redeemed, statusName, unpaid } from '../shared/order.js';
import { button, card, empty } from '../shared/ui.js';
import { handBack, redeem, ticketName, undo } from './redemption.js';
import { verdict } from './verdict.js';

/**
 * Puts a panel on the counter's screen, and then the one that the job returns, unless the next buyer's is there by then.
 * @typedef {(panel: Element, job?: (panel: Element) => Promise<Element>) => Promise<void>} Show
 */

/**
 * @param {import('../shared/api.js').Refusal} refusal
 * @param {number} [cash] What the cashier has taken for nothing.
 */
export function refused({ code, uncertain, message }, cash) {
  if (code === 'unsettled') {
    return verdict('warn', 'alert', t('没有响应', 'No answer'), h('p', {}, t('有结果后会显示在页面顶部。', 'The outcome will be shown at the top of the page.')));
  }
  if (uncertain || ['unauthorized', 'not_sent'].includes(code)) {
    return verdict('warn', 'alert', t('没有完成', 'Not done'), h('p', {}, t('请再次查询这张券。', 'Look the voucher up again.')));
  }
  return verdict('bad', 'cross', t('不能办理', 'Refused'), h('p', {}, message.replace(/^code\b/, t('券码', 'The code'))), cashLine(cash));
}

/** @param {number | undefined} fen */
const cashLine = (fen) => !!fen && h('p', { class: 'worth' }, handBack(fen));

/** @param {Ticket} ticket */
const summary = (ticket) => [
  h('p', { class: 'worth' }, t(`面值 ${money(ticket.actualValue)}`, `Worth ${money(ticket.actualValue)}`)),
  h('p', {}, h('strong', {}, ticket.title)),
  h('p', {}, `${ticket.buyer.nickName} · ${ticket.buyer.phone}`),
];

/** @param {Ticket} ticket */
const whenRedeemed = ({ useTime, redeemedBy }) => [useTime && second(useTime), redeemedBy].filter(Boolean).join(' · ');

/**
 * @param {Show} show
 * @param {Ticket} ticket
 * @param {string} [code]
 */
export function preview(show, ticket, code) {
  if (ticket.status === redeemed) {
    return verdict('bad', 'cross', t('此券已用过', 'Already used'), h('p', {}, h('strong', {}, whenRedeemed(ticket))), summary(ticket), undoButton(show, ticket));
  }
  if (!ticket.redeemable) {
    const why = [unpaid, paid].includes(ticket.status) ? t('已过期', 'Expired') : statusName(ticket.status);
    return verdict('bad', 'cross', t(`不能核销：${why}`, `Refused: ${why}`), summary(ticket));
  }
  const cash = ticket.status === unpaid ? ticket.toCollect : undefined;
  const press = () => show(verdict('plain', 'ticket', t('正在核销…', 'Redeeming…'), summary(ticket)), (panel) =>
    redeem({ shopId: ticket.shopId, orderId: ticket.id, name: ticketName(ticket), code, cash }, panel)
      .then((after) => done(show, after), (error) => refused(asRefusal(error), cash)));
  if (cash === undefined) {
    return verdict('info', 'ticket', t('已付款，可以核销', 'Paid and valid'), summary(ticket), button(t('确认核销', 'Redeem'), press, 'primary large'));
  }
  const due = money(cash);
  return verdict('warn', 'wallet', t(`请先收款 ${due}`, `Collect ${due} first`), summary(ticket), button(t(`已收 ${due}，核销`, `I took ${due}: redeem`), press, 'primary large'));
}

/**
 * @param {Show} show
 * @param {Ticket} ticket
 */
function done(show, ticket) {
  const details = [summary(ticket), undoButton(show, ticket)];
  if (!ticket.handBack) return verdict('good', 'check', t('核销成功', 'Redeemed'), details);
  return verdict('warn', 'wallet', t('已核销，但顾客已在线付款', 'Redeemed, but already paid online'), cashLine(ticket.handBack), details);
}

/**
 * @param {Show} show
 * @param {Ticket} ticket
 */
function undoButton(show, ticket) {
  const { shopId, id: orderId, redemptionId, undoUntil } = ticket;
  const press = () => show(verdict('plain', 'undo', t('正在撤销…', 'Undoing…'), summary(ticket)), async (panel) => {
    const after = await undo({ shopId, orderId, redemptionId, name: ticketName(ticket) }, panel);
    return verdict('warn', 'undo', t('已撤销核销', 'Undone'), cashLine(after.handBack), summary(after));
  });
  const limit = undoUntil?.slice(11, 16);
  return limit && button(t(`撤销（${limit} 前）`, `Undo (until ${limit})`), press);
}

/**
 * @param {Show} show
 * @param {Ticket[]} tickets
 */
export function unpaidList(show, tickets) {
  if (!tickets.length) return card('', empty(t('这个手机号在本店没有未支付的订单', 'That phone has no unpaid orders here')));
  return h('div', { class: 'card lines' }, tickets.map((ticket) => h('div', {},
    h('div', {}, h('strong', {}, ticket.title), h('p', { class: 'muted' }, `${money(ticket.payValue)} · ${minute(ticket.createTime)}`)),
    button(t('选择', 'Choose'), () => show(preview(show, ticket))))));
}

/**
 * @param {Show} show
 * @param {Ticket[]} tickets
 */
export function recentRedemptions(show, tickets) {
  if (!tickets.length) return card('', empty(t('没有可撤销的核销', 'There is nothing to undo')));
  return h('div', { class: 'card lines recent' }, tickets.map((ticket) => h('div', { 'data-key': ticket.redemptionId },
    h('div', {}, h('strong', {}, ticketName(ticket)), h('p', { class: 'muted' }, whenRedeemed(ticket))),
    undoButton(show, ticket))));
}
