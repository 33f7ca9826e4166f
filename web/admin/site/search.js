import { get } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { count, minute, money, second } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { payTypes, statusBadge } from '../../shared/order.js';
import { loadPage, pager } from '../../shared/paging.js';
import { avatar } from '../../shared/picture.js';
import { searchForm } from '../../shared/search.js';
import { badge, card, empty, heading } from '../../shared/ui.js';
import { orderLink, paymentStatusCell, transactionCell } from '../money/payment-cells.js';
import { filtered } from '../parts/report.js';
import { table, twoLines } from '../parts/table.js';
import { banButton, makeAdminButton, removeAdminButton, unbanButton } from './people.js';

/** @typedef {{found: SearchResult, page: import('../../shared/paging.js').Page<Order>}} Shown */

/** @param {Place} place */
export async function searchView(place) {
  const { q, userId } = place.query;
  const box = searchForm(place, t('手机号、订单号或交易单号', 'Phone, order ID or transaction ID'), 'q');
  const note = t('用手机号、订单号或交易单号，找到一个人在所有店铺的订单、付款和余额。',
    'A phone, order ID or transaction ID leads to the person’s orders, payments and balances at every shop.');
  const top = heading(t('查找顾客', 'Find a buyer'), { note });
  if (q || userId) return [top, await filtered(box, () => load(place), (shown) => results(place, shown))];
  box.querySelector('input')?.toggleAttribute('data-focus');
  return [top, box];
}

/**
 * @param {Place} place
 * @returns {Promise<Shown>}
 */
async function load(place) {
  const { q, userId } = place.query;
  /** @type {SearchResult} */
  let found = { users: [], orders: [], orderTotal: 0, matched: [], payments: [], balances: [] };
  const page = await loadPage(place, async (paging) => {
    found = await get('site/search', { q, userId, ...paging });
    return { data: found.orders, total: found.orderTotal };
  });
  return { found, page };
}

/**
 * @param {Place} place
 * @param {Shown} shown
 */
function results(place, { found, page }) {
  const { users, orderTotal, payments, balances } = found;
  if (!users.length && !orderTotal && !payments.length) {
    return card('', empty(t('没有找到。请输入完整的手机号、订单号、交易单号或商户单号。', 'Nothing was found. Give a whole phone, order ID, transaction ID or merchant order number.')));
  }
  /** @type {(userId: number) => Child} */
  const whose = (userId) => users.length > 1 && users.find(({ id }) => id === userId)?.nickName;
  return [
    users.map(personCard),
    h('h2', {}, t(`订单（${count(orderTotal)}）`, `Orders (${count(orderTotal)})`)), orderList(found), pager(place, page),
    payments.length > 0 && [h('h2', {}, t('这些订单的付款', 'Payments for these orders')), paymentList(payments)],
    balances.length > 0 && [h('h2', {}, t('余额', 'Balances')), table(balances.map((b) => ({ ...b, key: `${b.shopId} ${b.userId}` })), 'key', [
      [t('店铺', 'Shop'), (b) => twoLines(h('a', { href: `#/shop/${b.shopId}/balances` }, b.shopName), whose(b.userId))],
      [t('余额', 'Balance'), (b) => money(b.amount), 'number'],
    ], '')],
  ];
}

/** @param {Account} account */
function personCard(account) {
  const { id, nickName, phone, admin, ban, createTime, deleteTime } = account;
  const joined = t(`用户 ${id}，${minute(createTime)} 注册`, `User ${id}, joined ${minute(createTime)}`);
  return h('section', { class: 'card person', 'data-key': id }, avatar(account),
    h('div', {},
      h('h2', {}, [nickName, phone].filter(Boolean).join(' · '), ' ', admin && badge('info', t('管理员', 'Admin')),
        ban && badge('bad', t('已封禁', 'Banned')), deleteTime && badge('plain', t('已注销', 'Deleted'))),
      h('p', { class: 'muted' }, joined, deleteTime && t(`，${minute(deleteTime)} 注销`, `, deleted ${minute(deleteTime)}`)),
      ban && h('p', { class: 'muted' }, [t(`${minute(ban.time)} 封禁`, `Banned ${minute(ban.time)}`), ban.reason].filter(Boolean).join(' · '))),
    !deleteTime && h('div', { class: 'actions' }, h('a', { class: 'button', href: `#/blogs?userId=${id}` }, t('查看笔记', 'Their blogs')), actions(account)));
}

/**
 * Nobody is both banned and an admin.
 * @param {Account} account
 */
function actions(account) {
  if (account.ban) return unbanButton(account);
  return account.admin ? removeAdminButton(account) : [makeAdminButton(account), banButton(account)];
}

/** @param {SearchResult} found */
const orderList = ({ orders, matched, users }) => table(orders, 'id', [
  [t('订单', 'Order'), ({ id, shopId, title }) => twoLines(
    [h('a', { href: `#/shop/${shopId}/orders/${id}` }, title), ' ', matched.includes(id) && badge('warn', t('匹配', 'Match'))], id)],
  [t('店铺', 'Shop'), ({ shopName, buyer }) => twoLines(shopName, users.length > 1 && buyer?.nickName), 'wide'],
  [t('状态', 'Status'), ({ status }) => statusBadge(status)],
  [t('售价', 'Price'), ({ payValue, payType }) => twoLines(money(payValue), payType && payTypes[payType]), 'number'],
  [t('下单时间', 'Ordered'), ({ createTime }) => second(createTime), 'number wide'],
], t('没有订单', 'No orders'));

/** @param {Payment[]} payments */
const paymentList = (payments) => table(payments.map((p) => ({ ...p, key: `${p.shopId} ${p.id}` })), 'key', [
  [t('交易', 'Transaction'), transactionCell],
  [t('店铺与订单', 'Shop and order'), (p) => twoLines(p.shopName, orderLink(p)), 'wide'],
  [t('金额', 'Amount'), (p) => money(p.amount), 'number'],
  [t('状态', 'Status'), paymentStatusCell, 'wide'],
], '');
