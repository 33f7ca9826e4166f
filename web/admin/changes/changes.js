import { getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { field, select } from '../../shared/form.js';
import { second } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { shopTypes } from '../../shared/shop.js';
import { heading } from '../../shared/ui.js';
import { filtered, filterForm } from '../parts/report.js';
import { table, twoLines } from '../parts/table.js';
import { personLink } from '../site/people.js';
import { fieldsInWords } from './fields.js';

/** @typedef {{name: string, ofShop?: true, actions: Record<string, string>}} Subject */

/** @type {Record<string, Subject>} */
const subjects = {
  voucher: { name: t('优惠券', 'Vouchers'), ofShop: true, actions: {
    add: t('发布优惠券', 'Voucher published'), edit: t('修改优惠券', 'Voucher changed'),
    restock: t('调整库存', 'Stock changed'), withdraw: t('下架优惠券', 'Voucher withdrawn'),
  } },
  shop: { name: t('店铺', 'Shops'), ofShop: true, actions: {
    add: t('新建店铺', 'Shop created'), edit: t('修改店铺', 'Shop changed'), close: t('关闭店铺', 'Shop closed'),
  } },
  staff: { name: t('员工', 'Staff'), ofShop: true, actions: {
    add: t('添加员工', 'Staff added'), edit: t('修改员工', 'Staff changed'), remove: t('移除员工', 'Staff removed'),
  } },
  key: { name: t('API 密钥', 'API keys'), ofShop: true, actions: { add: t('创建密钥', 'Key made'), remove: t('吊销密钥', 'Key revoked') } },
  admin: { name: t('管理员', 'Admins'), actions: { add: t('添加管理员', 'Admin added'), remove: t('移除管理员', 'Admin removed') } },
  ban: { name: t('封禁', 'Bans'), actions: { add: t('封禁用户', 'Person banned'), edit: t('修改封禁', 'Ban changed'), remove: t('解除封禁', 'Ban lifted') } },
  blog: { name: t('笔记', 'Blogs'), actions: { remove: t('下架笔记', 'Blog taken down') } },
  category: { name: t('分类', 'Categories'), actions: {
    add: t('添加分类', 'Category added'), edit: t('修改分类', 'Category changed'), remove: t('删除分类', 'Category deleted'),
  } },
};

/** @param {ShopPlace} place */
export const shopChangesView = (place) => changesView(place, t('变更记录', 'Change log'), `shop/${place.shop.id}/changes`, true);

/** @param {Place} place */
export const siteChangesView = (place) => changesView(place, t('平台变更', 'Site changes'), 'site/changes', false);

/**
 * @param {Place} place
 * @param {string} title
 * @param {string} path
 * @param {boolean} atShop
 */
async function changesView(place, title, path, atShop) {
  const { subject, subjectId, from, to } = place.query;
  const search = { subject, subjectId, from, to };
  const typeNames = new Map(await shopTypes());
  const load = () => loadPage(place, (page) => getPage(path, { ...search, ...page }));
  return [
    heading(title, {
      back: atShop && subject === 'voucher' && subjectId ? `#${place.path.replace(/changes$/, 'vouchers')}/${subjectId}` : undefined,
      note: t('谁在何时改了什么。记录只增不改。', 'Who changed what, and when. Entries are only ever added.'),
    }),
    await filtered(filterForm(place, search, subjectFields(search, atShop)), load, (page) => [list(page.rows, atShop, typeNames), pager(place, page)]),
  ];
}

/**
 * An ID means something only with its subject, so an address that has one fixes the subject too.
 * @param {Values} search
 * @param {boolean} atShop
 */
function subjectFields({ subject, subjectId }, atShop) {
  /** @type {[string, string][]} */
  const [all, ...kinds] = [['', t('全部', 'All')]];
  for (const [value, { name, ofShop }] of Object.entries(subjects)) if (subjectId ? value === subject : ofShop || !atShop) kinds.push([value, name]);
  return [
    field(t('类别', 'About'), select('subject', subjectId ? kinds : [all, ...kinds], subject)),
    subjectId && field(t('范围', 'Which'), select('subjectId', [[subjectId, t('仅这一个', 'Only this one')], all], subjectId)),
  ];
}

/**
 * @param {Change[]} changes
 * @param {boolean} atShop
 * @param {Map<number, string>} typeNames
 */
const list = (changes, atShop, typeNames) => table(changes.map((change) => ({ ...change, key: [change.time, change.subject, change.subjectId].join() })), 'key', [
  [t('变更', 'Change'), (change) => twoLines(actionInWords(change), [subjectLink(change, atShop), !atShop && shopLine(change)])],
  [t('内容', 'Details'), (change) => fieldsInWords(change, typeNames), 'prose long'],
  [t('操作人与时间', 'Who and when'), (change) => twoLines(actorCell(change, atShop), second(change.time)), 'wide'],
], t('没有符合条件的变更', 'No changes match'));

/** @param {Change} change */
const actionInWords = ({ subject, action }) => subjects[subject]?.actions[action] ?? `${subject} ${action}`;

/**
 * @param {Change} change
 * @param {boolean} atShop
 */
function subjectLink({ subject, subjectId, shopId, name = `#${subjectId}` }, atShop) {
  if (subject === 'voucher') return h('a', { href: `#/shop/${shopId}/vouchers/${subjectId}` }, name);
  if (subject === 'shop') return h('a', { href: `#/shop/${subjectId}/details` }, name);
  return !atShop && ['staff', 'admin', 'ban'].includes(subject) ? personLink(subjectId, name) : name;
}

/** @param {Change} change */
const shopLine = ({ subject, shopId, shopName }) => shopName && subject !== 'shop' && [' · ', h('a', { href: `#/shop/${shopId}/changes` }, shopName)];

/**
 * @param {Change} change
 * @param {boolean} atShop
 */
function actorCell({ actorId, actorName = `#${actorId}` }, atShop) {
  if (!actorId) return t('服务器命令', 'A server command');
  return atShop || actorId < 0 ? actorName : personLink(actorId, actorName);
}
