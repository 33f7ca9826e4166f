import { asRefusal, postOnce, send, settle } from '../shared/api.js';
import { fill, h } from '../shared/dom.js';
import { field, form, input, submit } from '../shared/form.js';
import { minute, money, second } from '../shared/format.js';
import { t } from '../shared/language.js';
import { atCounter, paid, redeemed, statusName, unpaid } from '../shared/order.js';
import { button, card, empty, heading } from '../shared/ui.js';
import { verdict } from './verdict.js';

/**
 * One order at the counter: how it is named to the API, and where its verdicts go.
 * @typedef {{path: string, named: {code: string} | {orderId: string}, show: (job: () => Promise<Child>) => Promise<void>}} Visit
 */

/** @param {ShopPlace} place */
export async function counterView({ shop }) {
  const path = `shop/${shop.id}/redeem`;
  const code = input('code', { class: 'code', inputmode: 'numeric', required: true, placeholder: '0000 0000 0000', 'data-focus': true });
  const screen = h('div', { class: 'screen', 'aria-live': 'assertive' },
    verdict('plain', 'scan', t('等待券码', 'Ready for a code'), h('p', {}, t('扫描或输入顾客出示的 12 位券码', 'Scan or type the 12 digits that the buyer shows'))));
  let latest = 0;

  /** @type {Visit['show']} */
  const show = async (job) => {
    const mine = ++latest;
    const result = await job().catch((error) => refused(asRefusal(error)));
    if (mine !== latest) return;
    fill(screen, result);
    // A scanner types wherever the focus is, and its Enter must never press a button. On a phone the keyboard would hide the verdict.
    if (matchMedia('(pointer: coarse)').matches) code.blur();
    else code.focus({ preventScroll: true });
    screen.scrollIntoView({ block: 'nearest' });
  };
  // It does not wait, so that the form is free for the next scan.
  const byCode = (/** @type {Values} */ values) => {
    const named = { code: values.code };
    code.value = '';
    fill(screen, verdict('plain', 'scan', t('正在查询…', 'Looking it up…')));
    show(async () => preview({ path, named, show }, await send('POST', `${path}/preview`, named)));
  };
  const byPhone = async (/** @type {Values} */ { phone }) => {
    const tickets = await send('POST', `${path}/preview`, { phone });
    await show(async () => unpaidList(tickets, path, show));
  };
  return [
    heading(t('收银核销', 'Counter')),
    h('div', { class: 'counter' },
      card('', form(byCode, field(t('券码', 'Voucher code'), code), submit(t('查询', 'Look up'), 'primary large'))),
      screen,
      card(t('顾客没有券码？', 'No code?'), form(byPhone,
        field(t('顾客手机号', 'Buyer’s phone'), input('phone', { type: 'tel', required: true })),
        submit(t('查找待支付订单', 'Find unpaid orders'), '')))),
  ];
}

/** @param {import('../shared/api.js').Refusal} refusal */
function refused({ uncertain, message }) {
  return uncertain
    ? verdict('warn', 'alert', t('结果未知', 'No answer'), h('p', {}, t('请再次查询这张券，确认它的状态。', 'Look the voucher up again to see where it stands.')))
    : verdict('bad', 'cross', t('不能核销', 'Refused'), h('p', {}, message.replace(/^code\b/, t('券码', 'The code'))));
}

/** @param {Ticket} ticket */
const summary = (ticket) => [
  h('p', { class: 'worth' }, t(`面值 ${money(ticket.actualValue)}`, `Worth ${money(ticket.actualValue)}`)),
  h('p', {}, h('strong', {}, ticket.title)),
  h('p', {}, `${ticket.buyer.nickName} · ${ticket.buyer.phone}`),
];

/**
 * @param {Visit} visit
 * @param {Ticket} ticket
 * @returns {Child}
 */
function preview(visit, ticket) {
  if (ticket.status === redeemed) {
    const when = [ticket.useTime && second(ticket.useTime), ticket.redeemedBy].filter(Boolean).join(' · ');
    return verdict('bad', 'cross', t('此券已用过', 'Already used'), h('p', {}, h('strong', {}, when)), summary(ticket), undoButton(visit, ticket));
  }
  if (!ticket.redeemable) {
    const why = [unpaid, paid].includes(ticket.status) ? t('已过期', 'Expired') : statusName(ticket.status);
    return verdict('bad', 'cross', t(`不能核销：${why}`, `Refused: ${why}`), summary(ticket));
  }
  const collected = ticket.status === unpaid;
  const due = money(ticket.toCollect);
  const body = { ...visit.named, collected };
  settle(visit.path, body);
  const redeem = () => visit.show(async () => done(visit, await postOnce(visit.path, body), collected));
  return collected
    ? verdict('warn', 'wallet', t(`请先收款 ${due}`, `Collect ${due} first`), summary(ticket), button(t(`已收 ${due}，核销`, `I took ${due}: redeem`), redeem, 'primary large'))
    : verdict('info', 'ticket', t('已付款，可以核销', 'Paid and valid'), summary(ticket), button(t('确认核销', 'Redeem'), redeem, 'primary large'));
}

/**
 * @param {Visit} visit
 * @param {Ticket} ticket
 * @param {boolean} collected
 */
function done(visit, ticket, collected) {
  const details = [summary(ticket), undoButton(visit, ticket)];
  if (!collected || ticket.payType === atCounter) return verdict('good', 'check', t('核销成功', 'Redeemed'), details);
  // The buyer paid online while the cashier was taking the cash.
  return verdict('warn', 'wallet', t('已核销，但顾客已在线付款', 'Redeemed, but already paid online'), handBack(ticket), details);
}

/** @param {Ticket} ticket */
const handBack = ({ payValue }) => h('p', { class: 'worth' }, t(`请退还顾客 ${money(payValue)}`, `Hand ${money(payValue)} back`));

/**
 * @param {Visit} visit
 * @param {Ticket} ticket
 */
function undoButton({ path, named, show }, ticket) {
  const undo = () => show(async () => verdict('warn', 'undo', t('已撤销核销', 'Undone'),
    ticket.payType === atCounter && handBack(ticket),
    summary(await send('POST', `${path}/undo`, named))));
  const limit = ticket.undoUntil?.slice(11, 16);
  return limit && button(t(`撤销（${limit} 前）`, `Undo (until ${limit})`), undo);
}

/**
 * @param {Ticket[]} tickets
 * @param {string} path
 * @param {Visit['show']} show
 */
function unpaidList(tickets, path, show) {
  if (!tickets.length) return card('', empty(t('这个手机号在本店没有待支付订单', 'That phone has no unpaid orders here')));
  return h('div', { class: 'card lines' }, tickets.map((ticket) => h('div', {},
    h('div', {}, h('strong', {}, ticket.title), h('p', { class: 'muted' }, `${money(ticket.payValue)} · ${minute(ticket.createTime)}`)),
    button(t('选择', 'Choose'), () => show(async () => preview({ path, named: { orderId: ticket.id }, show }, ticket))))));
}
