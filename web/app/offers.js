// The cards from which vouchers are bought.
import { h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { statusBadge, statusName } from '../shared/order.js';
import { askForLogin, token } from '../shared/session.js';
import { button } from '../shared/ui.js';
import { buyLabel, phaseName, phaseOf, voucherCard } from '../shared/voucher.js';
import { buy } from './buy.js';
import { holding } from './holdings.js';

/**
 * @param {import('./holdings.js').Offers} offers
 * @param {{linked: boolean}} how Whether each card leads to its voucher's page.
 */
export const drawOffers = ({ vouchers, orders }, { linked }) => h('div', { class: 'tiles offers' }, vouchers.map((voucher) => {
  const { action, ...parts } = controls(voucher, orders);
  return voucherCard(voucher, action, { ...parts, href: linked ? `#/voucher/${voucher.id}` : undefined });
}));

/**
 * @param {Voucher} voucher
 * @param {Order[] | undefined} orders
 * @returns {{action: Child, note?: string, mine?: Child}}
 */
function controls(voucher, orders) {
  const [{ held, more, nextUnit }, phase] = [holding(voucher, orders), phaseOf(voucher)];
  if (held.length === 1 && !more) {
    return { action: h('a', { class: 'button primary', href: `#/orders/${held[0].id}` }, t('我的订单', 'Your order')), note: statusName(held[0].status) };
  }
  if (phase === 'upcoming' && !token()) {
    return { action: button(t('先登录', 'Log in first'), () => askForLogin(), 'primary'), note: t('开抢前请登录', 'before it opens') };
  }
  // The buyer waits for as long as they stay with the list, whatever becomes of this button.
  const press = (/** @type {Element} */ origin) => buy(voucher, orders?.filter((order) => order.voucherId === voucher.id), origin.closest('.offers') ?? origin);
  // Its key makes it the same button when the sale opens, so that the first tap counts, and a new one for another price or unit.
  const attributes = { disabled: phase !== 'open' || !more, 'data-key': `${voucher.payValue} ${nextUnit}` };
  return { action: button(label(voucher, orders), press, 'primary', attributes), mine: held.length > 0 && heldUnits(held, phase === 'open' ? more : 0) };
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
