// What the counter shows of an order. A verdict is an answer at one moment, so it is not redrawn under the cashier's
// eyes. Its buttons name what it showed, and the server refuses them if that has changed.
import { asRefusal } from '../../shared/api.js';
import { confirm } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { minute, money, second } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { free, paid, payTypes, redeemed, statusName, unpaid } from '../../shared/order.js';
import { termsList } from '../../shared/terms.js';
import { button, card, empty, notice } from '../../shared/ui.js';
import { whenAhead } from '../parts/calendar.js';
import { handBack, redeem, ticketName, undo } from './redemption.js';
import { verdict } from './verdict.js';

/**
 * Puts a panel on the counter's screen, and then the one that the job returns, unless the next buyer's is there by then.
 * @typedef {(panel: Element, job?: (panel: Element) => Promise<Element>) => Promise<void>} Show
 */

/**
 * Where the cashier stands. At a branch, `shopId` is the branch's, while a ticket's may be the head shop's.
 * @typedef {{shopId: number, owner: boolean, show: Show}} Counter
 */

const whyNot = {
  not_yet: t('还没到首个可用日', 'Its first day has not come'),
  closed_date: t('今天是不可用日期', 'Today is one of its closed dates'),
  outside_hours: t('不在可用时段内', 'It is outside its hours'),
};

/**
 * @param {import('../../shared/api.js').Refusal} refusal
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
const whenRedeemed = ({ useTime, redeemedAt, redeemedBy }) => [useTime && second(useTime), redeemedAt, redeemedBy].filter(Boolean).join(' · ');

/**
 * The terms that bear on using it. The order's `useBy` already holds its valid days, once it is paid.
 * @param {Ticket} ticket
 */
const terms = (ticket) => termsList({ ...ticket, limitPerBuyer: undefined, validDays: undefined });

/**
 * @param {Counter} counter
 * @param {Ticket} ticket
 * @param {string} [code]
 */
export function preview(counter, ticket, code) {
  if (ticket.status === redeemed) {
    return verdict('bad', 'cross', t('此券已用过', 'Already used'), h('p', {}, h('strong', {}, whenRedeemed(ticket))), summary(ticket), undoButton(counter, ticket));
  }
  if (ticket.notUsable) return notNow(counter, ticket, ticket.notUsable, { code });
  if (!ticket.redeemable) {
    const why = [unpaid, paid].includes(ticket.status) ? t('已过期', 'Expired') : statusName(ticket.status);
    return verdict('bad', 'cross', t(`不能核销：${why}`, `Refused: ${why}`), summary(ticket));
  }
  const cash = ticket.status === unpaid ? ticket.toCollect : undefined;
  const press = () => submitRedemption(counter, ticket, { code, cash });
  const details = [summary(ticket), terms(ticket)];
  if (cash === undefined) {
    const title = ticket.payType === free ? t('免费券，无需收款', 'Free: nothing to collect') : t('已付款，可以核销', 'Paid and valid');
    return verdict('info', 'ticket', title, details, button(t('确认核销', 'Redeem'), press, 'primary large'));
  }
  return verdict('warn', 'wallet', collectFirst(cash), details, button(tookIt(cash), press, 'primary large'));
}

/** @param {number} fen */
const collectFirst = (fen) => t(`请先收款 ${money(fen)}`, `Collect ${money(fen)} first`);

/** @param {number} fen */
const tookIt = (fen) => t(`已收 ${money(fen)}，核销`, `I took ${money(fen)}: redeem`);

/**
 * @param {Counter} counter
 * @param {Ticket} ticket
 * @param {{code?: string, cash?: number, override?: true}} how
 */
function submitRedemption(counter, ticket, how) {
  const onRefusal = (/** @type {import('../../shared/api.js').Refusal} */ refusal) => (refusal.code === 'not_usable_now'
    ? notNow(counter, ticket, /** @type {NotUsable} */ (refusal.data), how) : refused(refusal, how.cash));
  return counter.show(verdict('plain', 'ticket', t('正在核销…', 'Redeeming…'), summary(ticket)), (panel) =>
    redeem({ shopId: counter.shopId, orderId: ticket.id, name: ticketName(ticket), ...how }, panel)
      .then((after) => done(counter, after), (error) => onRefusal(asRefusal(error))));
}

/**
 * @param {Counter} counter
 * @param {Ticket} ticket
 * @param {NotUsable} notUsable
 * @param {{code?: string, cash?: number}} how `cash` was taken just before the order's hours ran out.
 */
function notNow(counter, ticket, { reason, next }, { code, cash }) {
  const when = next ? [t('下次可用：', 'Next usable '), h('span', { class: 'unbroken' }, whenAhead(next))] : t('到期前已没有可用时间', 'It expires before it can next be used');
  const override = async () => {
    const due = ticket.status === unpaid ? ticket.payValue : undefined;
    const body = [
      h('p', {}, h('strong', {}, ticketName(ticket))),
      h('p', {}, whyNot[reason], t('。订单记录会注明是你破例核销的。', '. The order’s history will say that you set its terms aside.')),
      due && !cash && notice('warn', collectFirst(due)),
    ];
    await confirm({ title: t('不按条款核销？', 'Redeem outside its terms?'), body, yes: due ? tookIt(due) : t('破例核销', 'Redeem anyway'), danger: true });
    await submitRedemption(counter, ticket, { code, cash: due, override: true });
  };
  return verdict('bad', 'cross', t('现在不能使用', 'Not usable now'), h('p', {}, whyNot[reason]), h('p', { class: 'worth' }, when), cashLine(cash),
    h('p', {}, h('strong', {}, ticketName(ticket))), terms(ticket), counter.owner && button(t('破例核销…', 'Redeem anyway…'), override));
}

/**
 * @param {Counter} counter
 * @param {Ticket} ticket
 */
function done(counter, ticket) {
  const details = [summary(ticket), undoButton(counter, ticket)];
  if (!ticket.handBack) return verdict('good', 'check', t('核销成功', 'Redeemed'), details);
  return verdict('warn', 'wallet', t('已核销，但顾客已在线付款', 'Redeemed, but already paid online'), cashLine(ticket.handBack), details);
}

/**
 * @param {Counter} counter
 * @param {Ticket} ticket
 */
function undoButton({ shopId, show }, ticket) {
  const { id: orderId, redemptionId, undoUntil } = ticket;
  const press = () => show(verdict('plain', 'undo', t('正在撤销…', 'Undoing…'), summary(ticket)), async (panel) => {
    const after = await undo({ shopId, orderId, redemptionId, name: ticketName(ticket) }, panel);
    return verdict('warn', 'undo', t('已撤销核销', 'Undone'), cashLine(after.handBack), summary(after));
  });
  const limit = undoUntil?.slice(11, 16);
  return limit && button(t(`撤销（${limit} 前）`, `Undo (until ${limit})`), press);
}

/**
 * The orders that need no code: unpaid ones, and free ones.
 * @param {Counter} counter
 * @param {Ticket[]} tickets
 */
export function codelessList(counter, tickets) {
  if (!tickets.length) return card('', empty(t('这个手机号在本店没有未支付或免费的订单', 'That phone has no unpaid or free orders here')));
  return h('div', { class: 'card lines' }, tickets.map((ticket) => h('div', {},
    h('div', {}, h('strong', {}, ticket.title), h('p', { class: 'muted' },
      [ticket.payType === free ? payTypes[free] : money(ticket.payValue), minute(ticket.createTime)].join(' · '))),
    button(t('选择', 'Choose'), () => counter.show(preview(counter, ticket))))));
}

/**
 * @param {Counter} counter
 * @param {Ticket[]} tickets
 */
export function recentRedemptions(counter, tickets) {
  if (!tickets.length) return card('', empty(t('没有可撤销的核销', 'There is nothing to undo')));
  return h('div', { class: 'card lines recent' }, tickets.map((ticket) => h('div', { 'data-key': ticket.redemptionId },
    h('div', {}, h('strong', {}, ticketName(ticket)), h('p', { class: 'muted' }, whenRedeemed(ticket))),
    undoButton(counter, ticket))));
}
