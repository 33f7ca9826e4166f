// Where a voucher can be used: its shop, and for a chain's voucher the branches too.
import { get } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { whereabouts } from './shops.js';

/** A chain may have 200 branches. Those after the first few are folded away. */
const unfolded = 6;

/**
 * @param {Voucher | Order} of
 * @param {import('../shared/api.js').Options} [options]
 * @returns {Promise<Shop[]>} The shop that sells it comes first.
 */
export async function loadPlaces({ shopId, allBranches }, options) {
  return (await Promise.all([get(`shop/${shopId}`, {}, options), allBranches ? get(`shop/${shopId}/branches`, {}, options) : []])).flat();
}

/**
 * A shop, and its head shop if it is a branch.
 * @param {string} id
 * @returns {Promise<{shop: Shop, head?: Shop}>}
 */
export async function loadWithHead(id) {
  const shop = await get(`shop/${id}`);
  return { shop, head: shop.headId ? await get(`shop/${shop.headId}`) : undefined };
}

/** @param {Shop[]} shops */
export function placesCard(shops) {
  const [first, rest] = [shops.slice(0, unfolded), shops.slice(unfolded)];
  return h('section', { class: 'card lines places' },
    h('h2', {}, shops.length > 1 ? t(`${shops.length} 家门店可用`, `Use it at any of ${shops.length} shops`) : t('适用门店', 'Where to use it')),
    first.map(placeLine),
    rest.length > 0 && h('details', {}, h('summary', {}, t(`其余 ${rest.length} 家`, `${rest.length} more`)), h('div', { class: 'lines' }, rest.map(placeLine))));
}

/** @param {Shop} shop */
const placeLine = (shop) => h('a', { href: `#/shop/${shop.id}` },
  h('div', {}, h('strong', {}, shop.name), h('p', { class: 'muted' }, whereabouts(shop)), openHours(shop)), icon('next'));

/** @param {Shop} shop */
export const openHours = (shop) => shop.openHours && h('p', { class: 'muted' }, t(`营业时间 ${shop.openHours}`, `Open ${shop.openHours}`));

/**
 * A chain's money is its head shop's, which a buyer who prepaid at a branch would not guess.
 * @param {{id: number, name?: string}} head
 */
export const chainBalanceNote = ({ id, name }) => h('p', { class: 'muted' },
  t('连锁通用券如用余额支付，只能用', 'To pay for a chain’s voucher from a balance, use '),
  h('a', { href: `#/shop/${id}/balance` }, t(`总店“${name}”的余额`, `your balance at ${name}`)),
  t('，不能用分店的。', ', the head shop. A branch’s does not count.'));
