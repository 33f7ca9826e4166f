import { asRefusal, get, Refusal, send } from '../shared/api.js';
import { fill, h } from '../shared/dom.js';
import { field, form, input } from '../shared/form.js';
import { t } from '../shared/language.js';
import { isUpload, picture, picturesOf } from '../shared/shop.js';
import { badge, button, card, empty, toast } from '../shared/ui.js';

// Nine addresses fit the 1,024 characters that a shop has for them.
const maxPictures = 9;

/**
 * Adds, orders and removes a shop's pictures. Each change is saved at once.
 * @param {Shop} shop
 */
export function pictureEditor(shop) {
  const list = h('div', { class: 'pictures' });
  /** @type {Change} */
  const change = async (edit) => {
    const images = edit(picturesOf(await get(`shop/${shop.id}`))).join(',');
    await send('PUT', 'shop', { id: shop.id, images });
    shop.images = images;
    draw();
  };
  const draw = () => {
    const addresses = picturesOf(shop);
    fill(list, addresses.length ? addresses.map((address) => tile(shop, address, change)) : empty(t('还没有图片', 'No pictures yet')));
  };
  draw();

  const chooser = input('file', { type: 'file', accept: 'image/jpeg,image/png,image/webp,image/gif', multiple: true, onchange: () => uploader.requestSubmit() });
  const uploader = form(async () => {
    const files = [...chooser.files ?? []];
    chooser.value = '';
    if (picturesOf(shop).length + files.length > maxPictures) {
      throw new Refusal('invalid', t(`最多 ${maxPictures} 张图片`, `A shop may have ${maxPictures} pictures`), 'file');
    }
    for (const file of files) await upload(file, change);
  }, field(t('图片文件', 'Picture file'), chooser, t('JPEG、PNG、WebP 或 GIF，选好后即上传', 'JPEG, PNG, WebP or GIF; it is uploaded once chosen')));
  return card(t('店铺图片', 'Pictures'), list, uploader);
}

/** @typedef {(edit: (addresses: string[]) => string[]) => Promise<void>} Change */

/**
 * @param {File} file
 * @param {Change} change
 */
async function upload(file, change) {
  const body = new FormData();
  body.set('file', file);
  const address = `/imgs${await send('POST', 'upload/blog', body)}`;
  await change((addresses) => [...addresses, address]);
  toast(t('图片已添加', 'Picture added'));
}

/**
 * @param {Shop} shop
 * @param {string} address
 * @param {Change} change
 */
function tile(shop, address, change) {
  const others = (/** @type {string[]} */ addresses) => addresses.filter((other) => other !== address);
  const remove = async () => {
    await change(others);
    // This frees the uploader's quota. A colleague's file is refused, and stays.
    if (isUpload(address)) await get('upload/blog/delete', { name: address }).catch(asRefusal);
  };
  const standing = () => {
    if (!isUpload(address)) return badge('plain', t('外部图片', 'On another host'));
    if (address === picturesOf(shop).find(isUpload)) return badge('info', t('封面', 'Cover'));
    return button(t('设为封面', 'Make cover'), () => change((addresses) => [address, ...others(addresses)]), 'quiet');
  };
  return h('div', {}, picture(shop, address), h('div', { class: 'actions between' }, standing(), button(t('删除', 'Remove'), remove, 'quiet danger')));
}
