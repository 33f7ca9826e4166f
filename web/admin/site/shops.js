import { getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { follow, seldom } from '../../shared/follow.js';
import { icon } from '../../shared/icon.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { searchForm } from '../../shared/search.js';
import { shopTypes } from '../../shared/shop.js';
import { heading } from '../../shared/ui.js';
import { table } from '../parts/table.js';
import { roleNames } from '../roles.js';
import { closedBadge } from '../shop/closed-badge.js';

/**
 * Every shop for the admin; for anyone else, those where they work.
 * @param {Place} place
 * @param {Me} me
 */
export async function shopsView(place, me) {
  if (me.admin) return allShops(place);
  return [
    heading(t('我的店铺', 'My shops')),
    table(me.roles, 'shopId', [
      [t('店名', 'Name'), (at) => [h('a', { href: `#/shop/${at.shopId}` }, at.shopName), closedBadge(at)]],
      [t('角色', 'Role'), ({ role }) => roleNames[role]],
    ], t(`${me.phone} 还不是任何店铺的员工。请让店主添加这个手机号。`, `${me.phone} is not on any shop’s staff. Ask the owner to add this phone.`)),
  ];
}

/** @param {Place} place */
async function allShops(place) {
  const typeNames = new Map(await shopTypes());
  const list = (/** @type {Shop[]} */ shops) => table(shops, 'id', [
    [t('店名', 'Name'), (shop) => [h('a', { href: `#/shop/${shop.id}` }, shop.name), closedBadge(shop)]],
    [t('分类', 'Type'), (shop) => typeNames.get(shop.typeId)],
    [t('地址', 'Address'), (shop) => shop.address, 'wide'],
    [t('操作', 'Action'), (shop) => h('a', { class: 'button', href: `#/shop/${shop.id}/staff` }, t('店主与员工', 'Owners and staff')), 'controls'],
  ], t('没有找到店铺', 'No shops found'));
  return [
    heading(t('全部店铺', 'All shops'), { actions: h('a', { class: 'button primary', href: '#/shops/new' }, icon('plus'), t('新建店铺', 'New shop')) }),
    searchForm(place),
    await follow({
      load: () => loadPage(place, (page) => getPage('shop/of/name', { name: place.query.name, closed: 'true', ...page })),
      draw: (page) => [list(page.rows), pager(place, page)],
      every: seldom,
    }),
  ];
}
