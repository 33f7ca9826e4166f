// The menu's links come in groups. A phone shows one group at a time; a wide screen shows all of the shop's, or all of the site's.
import { h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { patch } from '../shared/patch.js';
import { may, roleAt } from './roles.js';

/** @typedef {[to: string, picture: import('../shared/icon.js').IconName, label: string]} Link */
/** @typedef {{name: string, ofShop?: boolean, links: Link[]}} Group */

/**
 * Who is at work, at which shop they last were, and whether that is in a chain that they run.
 * @typedef {{me?: Me, shop?: Shop, chain?: boolean}} Working
 */

/** @type {Link} */
const allShops = ['/shops', 'grid', t('全部店铺', 'All shops')];

/** @type {Group[]} */
const siteGroups = [
  { name: t('用户', 'People'), links: [
    ['/search', 'search', t('查找顾客', 'Find a buyer')],
    ['/bans', 'ban', t('封禁名单', 'Bans')],
    ['/blogs', 'note', t('探店笔记', 'Blogs')],
    ['/admins', 'shield', t('管理员', 'Admins')],
  ] },
  { name: t('总账', 'Books'), links: [
    ['/statement', 'yuan', t('平台对账单', 'Site statement')],
    ['/daily', 'chart', t('每日订单', 'Daily orders')],
    ['/refunds', 'undo', t('未退款项', 'Unsent refunds')],
    ['/reconciliations', 'check', t('渠道对账', 'Reconciliation')],
  ] },
  { name: t('平台', 'Site'), links: [
    allShops,
    ['/categories', 'tag', t('店铺分类', 'Categories')],
    ['/changes', 'clock', t('平台变更', 'Site changes')],
    ['/outbox', 'alert', t('失败任务', 'Failed work')],
  ] },
];

/**
 * @param {Shop} shop
 * @param {Role} role
 * @param {boolean} [chain]
 * @returns {Group[]}
 */
function shopGroups(shop, role, chain) {
  /** @type {(name: string, ...links: (Link | false | undefined)[]) => Group} */
  const group = (name, ...links) => ({
    name, ofShop: true, links: links.flatMap((link) => (link ? [[`/shop/${shop.id}/${link[0]}`, link[1], link[2]]] : [])),
  });
  const owner = may(role, 'owner');
  const sales = group(t('经营', 'Sales'),
    ['counter', 'scan', t('收银核销', 'Counter')],
    ['top-up', 'wallet', t('余额充值', 'Top-ups')],
    ['vouchers', 'ticket', t('优惠券', 'Vouchers')],
    owner && ['orders', 'list', t('订单', 'Orders')]);
  if (!owner) return [sales];
  return [
    sales,
    group(t('账务', 'Money'),
      ['statement', 'chart', t('对账单', 'Statement')],
      ['payments', 'yuan', t('收款记录', 'Payments')],
      ['refunds', 'undo', t('待退款', 'Refunds owed')],
      ['balances', 'coins', t('顾客余额', 'Balances')]),
    group(t('店铺', 'Shop'),
      ['staff', 'user', t('员工', 'Staff')],
      ['details', 'shop', t('店铺资料', 'Shop details')],
      chain && ['branches', 'branches', t('连锁门店', 'Branches')],
      ['keys', 'key', t('API 密钥', 'API keys')],
      ['changes', 'clock', t('变更记录', 'Change log')]),
  ];
}

/**
 * Only what the role may do.
 * @param {Working} working
 */
function groupsFor({ me, shop, chain }) {
  if (!me) return [];
  const role = shop && roleAt(me, shop.id);
  const groups = role ? shopGroups(shop, role, chain) : [];
  if (me.admin) return [...groups, ...siteGroups];
  if (me.roles.length < 2) return groups;
  const last = groups.pop() ?? { name: '', links: [] };
  return [...groups, { ...last, links: [...last.links, allShops] }];
}

/** The width from which style.css makes the menu a column. */
const wide = matchMedia('(min-width: 900px)');

export const menu = h('nav', { 'aria-label': t('主菜单', 'Main') });

/**
 * @param {Working} working
 * @param {string} path Of the view that is shown.
 */
export function showMenu(working, path) {
  const groups = groupsFor(working);
  const isHere = (/** @type {Link} */ [to]) => `${path}/`.startsWith(`${to}/`);
  const current = groups.find(({ links }) => links.some(isHere)) ?? groups[0];
  let open = wide.matches ? groups.filter(({ ofShop }) => ofShop === current.ofShop) : [current];
  const toggle = (/** @type {Group} */ group) => {
    if (!wide.matches) open = [group];
    else open = open.includes(group) ? open.filter((other) => other !== group) : [...open, group];
    draw();
  };
  const draw = () => patch(menu, groups.map((group, i) => [
    groups[i - 1]?.ofShop && !group.ofShop && h('hr'),
    groups.length > 1 && h('button', { type: 'button', 'aria-expanded': String(open.includes(group)), onclick: () => toggle(group) }, group.name, icon('next')),
    h('div', { class: 'links', 'data-key': group.name, hidden: !open.includes(group) },
      group.links.map((link) => h('a', { href: `#${link[0]}`, 'aria-current': isHere(link) && 'page' }, icon(link[1]), link[2]))),
  ]));
  wide.onchange = () => showMenu(working, path);
  draw();
}
