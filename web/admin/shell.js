import { h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { languageSwitch, t } from '../shared/language.js';
import { logOut } from '../shared/login.js';
import { patch } from '../shared/patch.js';
import { main } from '../shared/router.js';
import { button } from '../shared/ui.js';
import { may, roleAt, roleNames } from './roles.js';

/** @typedef {import('../shared/icon.js').IconName} IconName */

export const siteName = t('商家后台', 'Shop console');

/**
 * Who is at work, at which shop they last were, and whether that is in a chain that they run.
 * @type {{me?: Me, shop?: Shop, chain?: boolean}}
 */
export const working = {};

/** @type {[string, Role, IconName, string][]} */
const shopSections = [
  ['counter', 'cashier', 'scan', t('收银核销', 'Counter')],
  ['top-up', 'cashier', 'wallet', t('余额充值', 'Top-ups')],
  ['vouchers', 'cashier', 'ticket', t('优惠券', 'Vouchers')],
  ['orders', 'owner', 'list', t('订单', 'Orders')],
  ['statement', 'owner', 'chart', t('对账单', 'Statement')],
  ['payments', 'owner', 'yuan', t('收款记录', 'Payments')],
  ['refunds', 'owner', 'undo', t('待退款', 'Refunds owed')],
  ['staff', 'owner', 'user', t('员工', 'Staff')],
  ['details', 'owner', 'shop', t('店铺资料', 'Shop details')],
];

/** @type {[string, IconName, string][]} */
const adminSections = [
  ['/daily', 'chart', t('每日订单', 'Daily orders')],
  ['/refunds', 'undo', t('未退款项', 'Unsent refunds')],
  ['/outbox', 'alert', t('失败任务', 'Failed work')],
  ['/reconciliations', 'check', t('渠道对账', 'Reconciliation')],
];

const side = h('header', { class: 'side' });
document.body.prepend(side, main);

/**
 * Draws the menu, with only what the role may do.
 * @param {Place} place
 * @param {boolean} loggingIn
 */
export function showShell({ path }, loggingIn) {
  const { me, shop, chain } = loggingIn ? {} : working;
  const role = me && shop && roleAt(me, shop.id);
  /** @type {(to: string, picture: IconName, label: string) => Child} */
  const link = (to, picture, label) => h('a', { href: `#${to}`, 'aria-current': `${path}/`.startsWith(`${to}/`) && 'page' }, icon(picture), label);
  const menu = me && h('nav', { 'aria-label': t('主菜单', 'Main') },
    role && shopSections.map(([to, least, picture, label]) => may(role, least) && link(`/shop/${shop.id}/${to}`, picture, label)),
    role && chain && link(`/shop/${shop.id}/branches`, 'branches', t('连锁门店', 'Branches')),
    (me.admin || me.roles.length > 1) && [role && h('hr'), link('/shops', 'grid', t('全部店铺', 'All shops'))],
    me.admin && adminSections.map((section) => link(...section)));
  document.body.classList.toggle('bare', !me);
  patch(side,
    h('div', { class: 'brand' }, h('span', { class: 'logo' }, icon('ticket')),
      h('div', {}, h('strong', {}, role ? shop.name : siteName), me && h('span', { class: 'muted' }, role && `${roleNames[role]} · `, me.nickName))),
    menu,
    h('div', { class: 'account' }, languageSwitch(),
      me && h('a', { class: 'button quiet', href: '#/password' }, t('密码', 'Password')), me && button(t('退出', 'Log out'), logOut, 'quiet')));
}
