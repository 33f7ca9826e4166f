import { get } from './api.js';
import { withVariable } from './dom.js';
import { t } from './language.js';
import { framed, isUpload } from './picture.js';

/**
 * The types that a new database has, by their stored names. Any other is shown as it is stored.
 * @type {Record<string, string>}
 */
/* eslint-disable no-restricted-syntax -- the keys are data */
const englishTypes = {
  '美食': 'Food', '丽人·美发': 'Hair', '健身运动': 'Fitness', '按摩·足疗': 'Massage', '美容SPA': 'Spa',
  '亲子游乐': 'Family', '酒吧': 'Bars', '轰趴馆': 'Parties', '美睫·美甲': 'Nails',
};
/* eslint-enable no-restricted-syntax */

/** @returns {Promise<[number, string][]>} */
export async function shopTypes() {
  /** @type {ShopType[]} */
  const types = await get('shop-type/list');
  return types.map(({ id, name }) => [id, t(name, englishTypes[name] ?? name)]);
}

/** @param {{images: string}} shopOrBlog */
export const picturesOf = ({ images }) => images.split(',').map((address) => address.trim()).filter(Boolean);

/**
 * One of a shop's pictures, or a placeholder in the shop's own colour.
 * @param {Shop} shop
 * @param {string} [address]
 */
export const picture = (shop, address = picturesOf(shop).find(isUpload) ?? '') => withVariable(framed('shop', address), '--hue', (shop.id * 67 + 310) % 360);
