import { asRefusal, get, send } from '../shared/api.js';
import { confirm } from '../shared/dialog.js';
import { fill, h } from '../shared/dom.js';
import { money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { paid, refunding, statusName, unpaid } from '../shared/order.js';
import { go } from '../shared/router.js';
import { setToken, token } from '../shared/session.js';
import { reveal } from '../shared/taps.js';
import { button, card, empty, heading, notice } from '../shared/ui.js';
import { account, loadMe } from './profile.js';

export async function deleteAccountView() {
  const me = await loadMe();
  const obstacles = h('div', { class: 'stack' });
  const press = async () => {
    await confirm({
      title: t('注销账号？', 'Delete your account?'), yes: t('永久注销', 'Delete for good'), danger: true,
      body: t(`${me.phone} 的账号将被注销，无法恢复。`, `The account of ${me.phone} will be deleted. That cannot be undone.`),
    });
    try {
      await deleteAccount();
    } catch (error) {
      const refusal = asRefusal(error);
      if (refusal.code !== 'cannot_delete') throw error;
      fill(obstacles, notice('bad', refusal.message), obstacleLinks(/** @type {DeletionBlockers} */ (refusal.data)));
      return reveal(obstacles);
    }
    setToken('');
    await go('/account/deleted');
  };
  return h('div', { class: 'stack narrow' }, heading(t('注销账号', 'Delete your account'), { back: account, note: me.phone }),
    card('',
      h('p', {}, t('你的手机号、昵称、头像、笔记、关注和签到都会删除，候补和抽签也会退出。', 'Your phone, nickname, picture, blogs, follows and check-ins are deleted, and you leave every waiting list and draw.')),
      h('p', {}, t('订单和收支记录留在商家的账上，不再带有你的手机号和昵称。', 'Orders and payments stay in the shops’ books, without your phone or nickname.')),
      h('p', {}, t('请先用完或退掉已买的券，并用完或取回余额。', 'First use or refund the vouchers that you have, and spend or collect your balances.'))),
    obstacles,
    button(t('注销账号', 'Delete my account'), press, 'danger'));
}

export const deletedView = async () => [
  heading(t('账号已注销', 'Your account is deleted')),
  empty(t('再次用这个手机号登录会得到一个新账号。', 'Logging in with that phone again makes a new account.'), h('a', { class: 'button', href: '#/' }, t('回到首页', 'Go to the home page'))),
];

/** Deleting ends the login, so that is how a lost reply is settled. */
async function deleteAccount() {
  const login = token();
  const loginEnded = () => get('user/me', {}, { login }).then(() => false, (error) => asRefusal(error).code === 'unauthorized');
  await send('DELETE', 'user/me').catch(async (error) => {
    if (!asRefusal(error).uncertain || !await loginEnded()) throw error;
  });
}

/** @param {DeletionBlockers} blockers */
function obstacleLinks(blockers) {
  /** @type {(href: string, label: string, fen: number) => Child} */
  const line = (href, label, fen) => h('a', { href }, h('div', {}, label), h('strong', { class: 'tail' }, money(fen)));
  /** @type {(status: number, sum: Sum) => Child} */
  const orders = (status, { count, amount }) => count > 0
    && line(`#/orders?status=${status}`, t(`${statusName(status)}的订单：${count} 个`, `${statusName(status)} orders: ${count}`), amount);
  const lines = [
    orders(paid, blockers.unused), orders(unpaid, blockers.unpaid), orders(refunding, blockers.refunding),
    ...blockers.balances.map(({ shopId, shopName, amount }) => line(`#/shop/${shopId}/balance`, t(`在${shopName}的余额`, `Balance at ${shopName}`), amount)),
  ].filter(Boolean);
  return lines.length > 0 && h('div', { class: 'card lines' }, lines);
}
