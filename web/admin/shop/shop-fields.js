import { get } from '../../shared/api.js';
import { confirm } from '../../shared/dialog.js';
import { field, input, row, select } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { shopTypes } from '../../shared/shop.js';
import { headPicker } from './head-picker.js';

/**
 * @param {Partial<Shop>} shop
 * @param {boolean} admin Only the admin makes a shop a branch.
 */
export async function shopFields(shop, admin) {
  const [types, head] = await Promise.all([shopTypes(), admin && headPicker(shop)]);
  const nearby = t('用于“附近的店”', 'For finding shops nearby');
  return [
    field(t('店名', 'Name'), input('name', { required: true, value: shop.name })),
    row(field(t('分类', 'Type'), select('typeId', types, shop.typeId)), field(t('商圈', 'Area'), input('area', { value: shop.area }))),
    field(t('地址', 'Address'), input('address', { required: true, value: shop.address })),
    row(
      field(t('营业时间', 'Opening hours'), input('openHours', { value: shop.openHours, placeholder: '10:00-22:00' })),
      field(t('人均（元）', 'Average spend (¥)'), input('avgPrice', { inputmode: 'numeric', value: shop.avgPrice || undefined }))),
    row(
      field(t('经度', 'Longitude'), input('x', { value: shop.x || undefined }), nearby),
      field(t('纬度', 'Latitude'), input('y', { value: shop.y || undefined }), nearby)),
    head,
  ];
}

/**
 * An emptied number is 0; the API would take it as not sent.
 * @param {Values} values
 */
export const shopBody = (values) => Object.fromEntries(Object.entries(values)
  .map(([name, value]) => [name, value === '' && ['avgPrice', 'x', 'y', 'headId'].includes(name) ? 0 : value]));

/** @param {string} text */
const plain = (text) => text.normalize('NFKC').replace(/\s/g, '').toLowerCase();

/**
 * Asks first if another shop has this name and address.
 * @param {Values} values
 * @param {number} [ownId]
 */
export async function checkNoTwin({ name, address }, ownId) {
  const size = 100;
  for (let current = 1, more = true; more; current++) {
    /** @type {Shop[]} */
    const shops = await get('shop/of/name', { name, current, size });
    const twin = shops.find((shop) => shop.id !== ownId && plain(shop.name) === plain(name) && plain(shop.address) === plain(address));
    if (twin) {
      const body = t(`“${twin.name}”（${twin.address}）已经存在。`, `“${twin.name}” at ${twin.address} exists already.`);
      await confirm({ title: t('已有同名同址的店铺', 'There is such a shop'), body, yes: t('仍然继续', 'Carry on') });
    }
    more = !twin && shops.length === size;
  }
}
