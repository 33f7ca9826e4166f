import { h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { languageSwitch, t } from '../shared/language.js';
import { logOut } from '../shared/login.js';
import { patch } from '../shared/patch.js';
import { main } from '../shared/router.js';
import { button } from '../shared/ui.js';
import { menu, showMenu } from './menu.js';
import { roleAt, roleNames } from './roles.js';

export const siteName = t('商家后台', 'Shop console');

/** @type {import('./menu.js').Working} */
export const working = {};

const brand = h('div', { class: 'brand' });
const account = h('div', { class: 'account' });
document.body.prepend(h('header', { class: 'side' }, brand, menu, account), main);

/**
 * Draws what stands beside every view.
 * @param {Place} place
 * @param {boolean} loggingIn
 */
export function showShell({ path }, loggingIn) {
  const shown = loggingIn ? {} : working;
  const { me, shop } = shown;
  const role = me && shop && roleAt(me, shop.id);
  document.body.classList.toggle('bare', !me);
  patch(brand, h('span', { class: 'logo' }, icon('ticket')),
    h('div', {}, h('strong', {}, role ? shop.name : siteName), me && h('span', { class: 'muted' }, role && `${roleNames[role]} · `, me.nickName)));
  showMenu(shown, path);
  patch(account, languageSwitch(),
    me && h('a', { class: 'button quiet', href: '#/password' }, t('密码', 'Password')), me && button(t('退出', 'Log out'), logOut, 'quiet'));
}
