import { h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { languageSwitch, t } from '../shared/language.js';
import { passwordView } from '../shared/password.js';
import { patch } from '../shared/patch.js';
import { main, refresh, startRouter } from '../shared/router.js';
import { button } from '../shared/ui.js';
import { accountView } from './account.js';
import { balanceView } from './balance.js';
import { dealsView } from './deals.js';
import { deleteAccountView, deletedView } from './delete-account.js';
import { homeView } from './home.js';
import { myLinesView } from './my-lines.js';
import { orderView } from './order.js';
import { ordersView } from './orders.js';
import { account, phoneView, profileView } from './profile.js';
import { shopView } from './shop.js';
import { shopsView } from './shops.js';
import { voucherView } from './voucher.js';

const name = t('优惠券', 'Vouchers');
const tabs = h('nav', { class: 'tabs', 'aria-label': t('主菜单', 'Main') });

/** @param {Place} place */
function showTabs({ path }) {
  /** @type {(href: string, picture: import('../shared/icon.js').IconName, label: string, current: RegExp) => Child} */
  const tab = (href, picture, label, current) => h('a', { href, 'aria-current': current.test(path) && 'page' }, icon(picture), label);
  patch(tabs,
    tab('#/', 'ticket', t('优惠', 'Deals'), /^\/($|deals|voucher)/),
    tab('#/shops', 'shop', t('店铺', 'Shops'), /^\/shop/),
    tab('#/orders', 'list', t('订单', 'Orders'), /^\/(order|lines)/),
    tab('#/account', 'user', t('我的', 'Account'), /^\/account/));
}

/** @param {Place} place */
function loginNote({ path, query }) {
  // Someone who came by a shared link has no page to go back to.
  if (path.startsWith('/voucher/')) return [t('登录后会回到这张券。', 'You come back to the voucher after logging in. '), button(t('暂不登录', 'Not now'), refresh, 'inline')];
  // A gateway's app may send the buyer back to another browser than the one that they left.
  return query.from === 'gateway' && t('请用下单的手机号登录，或回到下单的浏览器查看订单。如已付款，不必再付。',
    'To see your order, log in with the phone that placed it, or go back to the browser you used. If you have paid, do not pay again.');
}

document.body.prepend(
  h('header', { class: 'bar' }, h('a', { class: 'brand', href: '#/' }, h('span', { class: 'logo' }, icon('ticket')), name), tabs, languageSwitch()),
  main);

startRouter({
  name,
  onShow: showTabs,
  loginNote,
  routes: {
    '/': homeView,
    '/deals/running': dealsView('running'),
    '/deals/coming': dealsView('coming'),
    '/voucher/:id': voucherView,
    '/shops': shopsView,
    '/shop/:id': shopView,
    '/shop/:id/balance': balanceView,
    '/orders': ordersView,
    '/orders/:id': orderView,
    '/lines': myLinesView,
    '/account': accountView,
    '/account/password': () => passwordView(account),
    '/account/profile': profileView,
    '/account/phone': phoneView,
    '/account/delete': deleteAccountView,
    '/account/deleted': deletedView,
  },
});
