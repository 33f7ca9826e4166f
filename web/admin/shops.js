import { get } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { searchForm } from '../shared/search.js';
import { shopTypes } from '../shared/shop.js';
import { heading, pager } from '../shared/ui.js';
import { roleNames } from './roles.js';
import { table } from './table.js';

const size = 20;

/**
 * Every shop for the admin; for anyone else, those where they work.
 * @param {Place} place
 * @param {Me} me
 */
export async function shopsView(place, me) {
  if (me.admin) return allShops(place);
  return [
    heading(t('我的店铺', 'My shops')),
    table(me.roles, [
      [t('店名', 'Name'), ({ shopId, shopName }) => h('a', { href: `#/shop/${shopId}` }, shopName)],
      [t('角色', 'Role'), ({ role }) => roleNames[role]],
    ], t(`${me.phone} 还不是任何店铺的员工。请让店主添加这个手机号。`, `${me.phone} is not on any shop’s staff. Ask the owner to add this phone.`)),
  ];
}

/** @param {Place} place */
async function allShops(place) {
  const { name, current } = place.query;
  /** @type {[Shop[], [number, string][]]} */
  const [shops, types] = await Promise.all([get('shop/of/name', { name, current, size }), shopTypes()]);
  const typeNames = new Map(types);
  return [
    heading(t('全部店铺', 'All shops'), { actions: h('a', { class: 'button primary', href: '#/shops/new' }, icon('plus'), t('新建店铺', 'New shop')) }),
    searchForm(place),
    table(shops, [
      [t('店名', 'Name'), (shop) => h('a', { href: `#/shop/${shop.id}` }, shop.name)],
      [t('分类', 'Type'), (shop) => typeNames.get(shop.typeId)],
      [t('地址', 'Address'), (shop) => shop.address, 'wide'],
      [t('操作', 'Action'), (shop) => h('a', { class: 'button', href: `#/shop/${shop.id}/staff` }, t('店主与员工', 'Owners and staff')), 'controls'],
    ], t('没有找到店铺', 'No shops found')),
    pager(place, { size, shown: shops.length }),
  ];
}
