// A chain is a head shop and its branches.
import { get } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { t } from '../../shared/language.js';
import { badge, heading, notice } from '../../shared/ui.js';
import { table, twoLines } from '../parts/table.js';
import { may, roleAt } from '../roles.js';
import { closedBadge } from './closed-badge.js';

/**
 * @param {Partial<Shop>} shop
 * @returns {Promise<Shop[]>}
 */
export const branchesOf = async ({ id, headId }) => (id && !headId ? get(`shop/${id}/branches`) : []);

/**
 * @param {Partial<Shop>} shop
 * @returns {Promise<Shop | undefined>}
 */
export const headOf = async ({ headId }) => (headId ? get(`shop/${headId}`) : undefined);

/**
 * @param {Me} me
 * @param {number} shopId
 */
const owns = (me, shopId) => may(roleAt(me, shopId) ?? 'cashier', 'owner');

/**
 * Whether the shop is in a chain that this person runs.
 * @param {Me} me
 * @param {Shop} shop
 */
export async function runsChain(me, shop) {
  if (!owns(me, shop.headId || shop.id)) return false;
  // A head's owner has a role at each branch, so the owner of one shop need not ask.
  return !!shop.headId || ((me.admin || me.roles.length > 1) && (await branchesOf(shop)).length > 0);
}

/** @param {ShopPlace} place */
export async function chainView({ shop, me }) {
  const head = await headOf(shop) ?? shop;
  const shops = [head, ...await branchesOf(head)].filter(({ id }) => owns(me, id));
  /** @type {(at: Shop, section: string, label: string) => Child} */
  const link = (at, section, label) => h('a', { class: 'button', href: `#/shop/${at.id}/${section}` }, label);
  const note = t('总店发布的通用券可在每家分店核销，款项计入总店。', 'The head shop’s vouchers for all branches are redeemed at any of these, and their money is the head’s.');
  return [
    heading(t('连锁门店', 'Branches'), { note }),
    table(shops, 'id', [
      [t('店名', 'Name'), (at) => twoLines([
        h('a', { href: `#/shop/${at.id}` }, at.name), closedBadge(at), ' ',
        at === head && badge('plain', t('总店', 'Head shop')), ' ', at.id === shop.id && badge('info', t('当前', 'You are here')),
      ], at.address)],
      [t('前往', 'Go to'), (at) => [
        link(at, 'counter', t('收银核销', 'Counter')), ' ', link(at, 'staff', t('员工', 'Staff')), ' ', link(at, 'statement', t('对账单', 'Statement')),
      ], 'controls'],
    ], t('没有分店', 'There are no branches')),
  ];
}

/**
 * Tells a branch's staff what its head shop means for a view. Any other shop gets nothing.
 * @param {Shop} shop
 * @param {(headName: string) => Child} say
 */
export async function branchNotice(shop, say) {
  const head = await headOf(shop);
  return head && notice('info', say(head.name));
}

/**
 * Where a branch's staff can see the head shop's vouchers.
 * @param {ShopPlace} place
 */
export const headVouchersAddress = ({ me, shop }) => (shop.headId && roleAt(me, shop.headId) ? `#/shop/${shop.headId}/vouchers` : `../app/#/shop/${shop.id}`);
