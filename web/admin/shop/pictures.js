import { asRefusal, get, Refusal, send, uploadPicture } from '../../shared/api.js';
import { fill, h } from '../../shared/dom.js';
import { followAside, seldom } from '../../shared/follow.js';
import { field, form, input, showBesideField } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { isUpload, pictureTypes } from '../../shared/picture.js';
import { picture, picturesOf } from '../../shared/shop.js';
import { badge, button, card, empty, toast } from '../../shared/ui.js';

// Nine addresses fit the 1,024 characters that a shop has for them.
const maxPictures = 9;

/** @typedef {(edit: (addresses: string[]) => string[]) => Promise<void>} Change */

/** The API takes a shop's pictures only as a whole, so a change reads them after the one before it has written. */
let lastChange = Promise.resolve();

/**
 * Adds, orders and removes a shop's pictures. Each change is saved at once.
 * @param {Shop} shop
 */
export function pictureEditor({ id }) {
  const load = () => get(`shop/${id}`);
  const list = followAside({
    load,
    draw: (shop) => h('div', { class: 'pictures' },
      picturesOf(shop).length ? picturesOf(shop).map((address) => tile(shop, address, change)) : empty(t('还没有图片', 'No pictures yet'))),
    every: seldom,
  });
  /** @type {Change} */
  const change = (edit) => {
    const write = async () => {
      await send('PUT', 'shop', { id, images: edit(picturesOf(await load())).join(',') }).finally(list.reload);
    };
    return lastChange = lastChange.then(write, write);
  };
  return card(t('店铺图片', 'Pictures'), list.element, uploader(change));
}

/**
 * Unlike other forms, it takes more files while it is still sending some. They go one at a time, in order.
 * @param {Change} change
 */
function uploader(change) {
  let [waiting, lastUpload] = [0, Promise.resolve()];
  const status = h('span', { role: 'status' });
  const count = (/** @type {number} */ step) => fill(status, (waiting += step) > 0 && t(`正在上传 ${waiting} 张…`, `Uploading ${waiting}…`));
  const add = (/** @type {File} */ file) => {
    count(1);
    lastUpload = lastUpload.then(() => upload(file, change))
      .then(() => toast(t('图片已添加', 'Picture added')), (error) => void showBesideField(element, Object.assign(asRefusal(error), { field: 'file' })))
      .finally(() => count(-1));
  };
  const onchange = () => {
    [...chooser.files ?? []].forEach(add);
    chooser.value = '';
  };
  const chooser = input('file', { type: 'file', accept: pictureTypes, multiple: true, onchange });
  const element = form(() => {}, field(t('图片文件', 'Picture file'), chooser,
    [t('JPEG、PNG、WebP 或 GIF，选好后即上传。', 'JPEG, PNG, WebP or GIF; it is uploaded once chosen. '), status]));
  return element;
}

/**
 * @param {File} file
 * @param {Change} change
 */
async function upload(file, change) {
  const address = await uploadPicture(file);
  await change((addresses) => {
    if (addresses.length < maxPictures) return [...addresses, address];
    deleteFile(address);
    throw new Refusal('invalid', t(`最多 ${maxPictures} 张图片`, `A shop may have ${maxPictures} pictures`));
  });
}

/**
 * Frees the uploader's quota. A colleague's file is refused, and stays.
 * @param {string} address
 */
const deleteFile = (address) => get('upload/blog/delete', { name: address }).catch(asRefusal);

/**
 * @param {Shop} shop
 * @param {string} address
 * @param {Change} change
 */
function tile(shop, address, change) {
  const others = (/** @type {string[]} */ addresses) => addresses.filter((other) => other !== address);
  const remove = async () => {
    await change(others);
    if (isUpload(address)) await deleteFile(address);
  };
  const makeCover = () => change((addresses) => [...addresses.filter((other) => other === address), ...others(addresses)]);
  const standing = () => {
    if (!isUpload(address)) return badge('plain', t('外部图片', 'On another host'));
    if (address === picturesOf(shop).find(isUpload)) return badge('info', t('封面', 'Cover'));
    return button(t('设为封面', 'Make cover'), makeCover, 'quiet');
  };
  return h('div', { 'data-key': address }, picture(shop, address),
    h('div', { class: 'actions between' }, standing(), button(t('删除', 'Remove'), remove, 'quiet danger')));
}
