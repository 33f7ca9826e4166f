import { get, root } from './api.js';
import { h, withVariable } from './dom.js';
import { icon } from './icon.js';
import { t } from './language.js';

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

/** @param {Shop} shop */
export const picturesOf = (shop) => shop.images.split(',').map((address) => address.trim()).filter(Boolean);

/**
 * Whether this server holds the picture. An imported shop's may be on other hosts, which the pages never call.
 * @param {string} address
 */
export const isUpload = (address) => /^\/imgs\/blogs(\/[\w-]+)+\.\w+$/.test(address);

/** Pictures that did not load, so that each drawing of a view does not ask for them again. */
const broken = new Set();
addEventListener('hashchange', () => broken.clear());

/**
 * One of a shop's pictures, or a placeholder in the shop's own colour.
 * @param {Shop} shop
 * @param {string} [address]
 */
export function picture(shop, address = picturesOf(shop).find(isUpload) ?? '') {
  const frame = withVariable(h('span', { class: 'picture' }, icon('shop')), '--hue', (shop.id * 67 + 310) % 360);
  if (isUpload(address) && !broken.has(address)) {
    const onerror = () => {
      broken.add(address);
      image.remove();
    };
    const image = h('img', { alt: '', loading: 'lazy', src: new URL(address.slice(1), root).href, onerror });
    frame.append(image);
  }
  return frame;
}
