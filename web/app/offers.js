// The cards from which vouchers are bought.
import { h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { statusBadge, statusName } from '../shared/order.js';
import { askForLogin, token } from '../shared/session.js';
import { button } from '../shared/ui.js';
import { buyLabel, isDraw, isJoinable, phaseName, phaseOf, voucherCard } from '../shared/voucher.js';
import { buy } from './buy.js';
import { cancelsLeft, holding } from './holdings.js';
import { isInLine, joinButton } from './line.js';

/**
 * @param {import('./holdings.js').Offers} offers
 * @param {import('./line.js').Line} [line] Only a voucher's own page reads its line. In a list, each card leads there.
 */
export const drawOffers = ({ vouchers, orders }, line) => h('div', { class: 'tiles offers' }, vouchers.map((voucher) => {
  const { action, ...parts } = controls(voucher, orders, line);
  return voucherCard(voucher, action, { ...parts, href: line ? undefined : `#/voucher/${voucher.id}` });
}));

/**
 * @param {Voucher} voucher
 * @param {Order[] | undefined} orders
 * @param {import('./line.js').Line | undefined} line
 * @returns {{action: Child, note?: string, mine?: Child}}
 */
function controls(voucher, orders, line) {
  const [{ held, more, nextUnit }, phase] = [holding(voucher, orders), phaseOf(voucher)];
  if (held.length === 1 && !more) {
    return { action: h('a', { class: 'button primary', href: `#/orders/${held[0].id}` }, t('我的订单', 'Your order')), note: statusName(held[0].status) };
  }
  if (phase === 'upcoming' && !token()) {
    return { action: button(t('先登录', 'Log in first'), () => askForLogin(), 'primary'), note: isDraw(voucher) ? t('报名前请登录', 'before it opens') : t('开抢前请登录', 'before it opens') };
  }
  const mine = held.length > 0 && heldUnits(held, phase === 'open' ? more : 0);
  if (more && (phase === 'open' || isJoinable(voucher)) && cancelsLeft(voucher, orders) <= 0) {
    return { action: stopped(t('不能再下单', 'No more orders')), note: t('取消次数已达上限', 'too many went back'), mine };
  }
  if (isDraw(voucher) || (more && isJoinable(voucher))) return { action: lineAction(voucher, line), mine };
  // The buyer waits for as long as they stay with the list, whatever becomes of this button.
  const press = (/** @type {Element} */ origin) => buy(voucher, orders?.filter((order) => order.voucherId === voucher.id), origin.closest('.offers') ?? origin);
  // Its key makes it the same button when the sale opens, so that the first tap counts, and a new one for another price or unit.
  const attributes = { disabled: phase !== 'open' || !more, 'data-key': `${voucher.payValue} ${nextUnit}` };
  return { action: button(label(voucher, orders), press, 'primary', attributes), mine };
}

/** @param {string} why */
const stopped = (why) => h('button', { type: 'button', class: 'primary', disabled: true }, why);

/**
 * @param {Voucher} voucher
 * @param {import('./line.js').Line | undefined} line
 */
function lineAction(voucher, line) {
  if (!line) return h('a', { class: 'button primary', href: `#/voucher/${voucher.id}` }, isDraw(voucher) ? t('查看抽签', 'See the draw') : t('去候补', 'Waiting list'));
  if (isInLine(line.place)) return stopped(line.place?.state === 'entered' ? t('已报名', 'Entered') : t('候补中', 'In line'));
  return isJoinable(voucher) ? joinButton(voucher, line) : stopped(phaseName(voucher));
}

/**
 * @param {Voucher} voucher
 * @param {Order[] | undefined} orders
 */
function label(voucher, orders) {
  const [{ held, more }, phase] = [holding(voucher, orders), phaseOf(voucher)];
  if (!more) return t('已达上限', 'Limit reached');
  if (phase !== 'open') return !orders && token() && phase !== 'upcoming' ? t('查询中…', 'Checking…') : phaseName(voucher);
  if (!held.length) return buyLabel(voucher);
  return voucher.payValue ? t('再买一份', 'Buy another') : t('再领一份', 'Claim another');
}

/**
 * @param {Order[]} held
 * @param {number} more
 */
const heldUnits = (held, more) => h('div', { class: 'held' },
  h('strong', {}, t(`你已有 ${held.length} 份`, `You have ${held.length}`), more > 0 && t(`，还可再得 ${more} 份`, `, and may get ${more} more`)),
  h('div', { class: 'actions' }, held.map(({ id, status }, index) =>
    h('a', { class: 'button', href: `#/orders/${id}` }, t(`订单 ${index + 1}`, `Order ${index + 1}`), statusBadge(status)))));
