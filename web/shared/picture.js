import { root } from './api.js';
import { h } from './dom.js';
import { icon } from './icon.js';

/** What the server takes as an upload. */
export const pictureTypes = 'image/jpeg,image/png,image/webp,image/gif';

/**
 * Whether this server holds the picture. An imported one may be on another host, which the pages never call.
 * @param {string} address
 */
export const isUpload = (address) => /^\/imgs\/blogs(\/[\w-]+)+\.\w+$/.test(address);

/** Pictures that did not load, so that each drawing of a view does not ask for them again. */
const broken = new Set();
addEventListener('hashchange', () => broken.clear());

/**
 * An uploaded picture, over the icon that shows without one.
 * @param {import('./icon.js').IconName} placeholder
 * @param {string} address
 * @param {string} [style]
 */
export function framed(placeholder, address, style = 'picture') {
  const frame = h('span', { class: style }, icon(placeholder));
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

/** @param {{icon: string}} user */
export const avatar = (user) => framed('user', user.icon, 'picture avatar');
