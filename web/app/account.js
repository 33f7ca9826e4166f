import { get } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { followAside, seldom } from '../shared/follow.js';
import { money } from '../shared/format.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { logOut } from '../shared/login.js';
import { avatar } from '../shared/picture.js';
import { button, empty, heading } from '../shared/ui.js';
import { myLinesLink } from './my-lines.js';
import { loadMe } from './profile.js';

// A balance is kept by its shop, so each one shown costs a request.
const maxShops = 10;

const settings = [
  ['profile', t('昵称和头像', 'Nickname and picture')],
  ['phone', t('更换手机号', 'Change your phone')],
  ['password', t('设置密码', 'Set a password')],
  ['delete', t('注销账号', 'Delete your account')],
];

export async function accountView() {
  const me = await loadMe();
  return h('div', { class: 'stack narrow' },
    heading(t('我的', 'Account')),
    h('section', { class: 'card tile' }, avatar(me),
      h('div', {}, h('h2', {}, me.nickName), h('p', { class: 'muted' }, me.phone))),
    h('h2', {}, t('最近光顾店铺的余额', 'Balances where you last ordered')),
    followAside({ load: loadBalances, draw: drawBalances, every: seldom }).element,
    myLinesLink(),
    h('div', { class: 'card lines places' }, settings.map(([view, label]) => h('a', { href: `#/account/${view}` }, h('div', {}, label), icon('next')))),
    (me.admin || me.roles.length > 0) && h('a', { class: 'button', href: '../admin/' }, t('打开商家后台', 'Open the shop console')),
    button(t('退出登录', 'Log out'), logOut));
}

async function loadBalances() {
  /** @type {Order[]} */
  const orders = await get('voucher-order/of/me', { size: 100 });
  const shops = [...new Map(orders.map((order) => [order.shopId, order.shopName]))].slice(0, maxShops);
  return Promise.all(shops.map(async ([id, name]) => ({ id, name, amount: (await get(`shop/${id}/balance`, { size: 1 })).amount })));
}

/** @param {{id: number, name?: string, amount: number}[]} balances */
function drawBalances(balances) {
  if (!balances.length) return empty(t('每家店的余额可在店铺页查看', 'Each shop’s page shows your balance there'));
  return h('div', { class: 'card lines' }, balances.map(({ id, name, amount }) =>
    h('a', { href: `#/shop/${id}/balance` }, h('div', {}, name), h('strong', { class: 'tail' }, money(amount)))));
}
