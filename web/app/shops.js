import { getPage } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { follow, seldom } from '../shared/follow.js';
import { count } from '../shared/format.js';
import { t } from '../shared/language.js';
import { loadPage, pager } from '../shared/paging.js';
import { searchForm } from '../shared/search.js';
import { picture, shopTypes } from '../shared/shop.js';
import { chips, empty, heading } from '../shared/ui.js';

/** @param {Place} place */
export const shopsView = async (place) => [heading(t('店铺', 'Shops')), searchForm(place), await shopDirectory(place)];

/**
 * The types, and a page of shops.
 * @param {Place} place
 */
export async function shopDirectory(place) {
  const { name, typeId } = place.query;
  const [types, shops] = await Promise.all([shopTypes(), follow({
    load: () => loadPage(place, (page) => (name ? getPage('shop/of/name', { name, ...page }) : getPage('shop/of/type', { typeId, ...page }))),
    draw: (page) => [
      page.rows.length ? h('div', { class: 'tiles' }, page.rows.map(shopTile)) : empty(t('没有找到店铺', 'No shops found')),
      pager(place, page),
    ],
    every: seldom,
  })]);
  return [chips(place, 'typeId', t('分类', 'Types'), [['', t('全部', 'All')], ...types]), shops];
}

/** @param {Shop} shop */
function shopTile(shop) {
  return h('a', { class: 'card tile', href: `#/shop/${shop.id}` }, picture(shop),
    h('div', {}, h('h2', {}, shop.name), rating(shop), h('p', { class: 'muted' }, whereabouts(shop))));
}

/** @param {Shop} shop */
export const whereabouts = (shop) => [shop.area, shop.address].filter(Boolean).join(' · ');

/** @param {Shop} shop */
export function rating({ score, comments, avgPrice }) {
  return h('p', { class: 'rating' },
    score > 0 && h('strong', {}, `★ ${(score / 10).toFixed(1)}`),
    comments > 0 && h('span', {}, t(`${count(comments)} 条评价`, `${count(comments)} reviews`)),
    avgPrice > 0 && h('span', {}, t(`人均 ¥${count(avgPrice)}`, `¥${count(avgPrice)} a head`)));
}
