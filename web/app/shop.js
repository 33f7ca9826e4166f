import { asRefusal, get } from '../shared/api.js';
import { every, fill, h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { isUpload, picture, picturesOf } from '../shared/shop.js';
import { empty, heading } from '../shared/ui.js';
import { offer } from './buy.js';
import { rating, whereabouts } from './shops.js';

const pollEvery = 3000;

/** @param {Place} place */
export async function shopView({ params }) {
  /** @type {[Shop, Voucher[]]} */
  const [shop, vouchers] = await Promise.all([get(`shop/${params.id}`), get(`voucher/list/${params.id}`)]);
  const pictures = picturesOf(shop).filter(isUpload);
  return [
    heading(shop.name, { back: '#/' }),
    pictures.length > 1 && h('div', { class: 'gallery', tabindex: 0, role: 'group', 'aria-label': t('店铺图片', 'Pictures') },
      pictures.map((address) => picture(shop, address))),
    h('section', { class: 'card tile' }, pictures.length <= 1 && picture(shop),
      h('div', {}, rating(shop), h('p', { class: 'muted' }, whereabouts(shop)),
        shop.openHours && h('p', { class: 'muted' }, t(`营业时间 ${shop.openHours}`, `Open ${shop.openHours}`)),
        h('a', { class: 'with-icon', href: `#/shop/${shop.id}/balance` }, icon('wallet'), t('我在本店的余额', 'My balance here')))),
    h('h2', {}, t('优惠券', 'Vouchers')),
    offers(shop, vouchers),
  ];
}

/**
 * The shop's vouchers, flash sales first, kept up to date.
 * @param {Shop} shop
 * @param {Voucher[]} first
 */
function offers(shop, first) {
  const element = h('div', { class: 'tiles offers' });
  /** @type {Voucher[]} */
  let shown = [];
  let shownTerms = '';
  const update = (/** @type {Voucher[]} */ vouchers) => {
    vouchers.sort((a, b) => b.type - a.type || b.id - a.id);
    // A change of stock alone leaves the cards in place, under the buyer's finger.
    const terms = JSON.stringify(vouchers, (key, value) => (key === 'stock' || key === 'updateTime' ? undefined : value));
    if (terms === shownTerms) {
      shown.forEach((voucher, i) => Object.assign(voucher, vouchers[i]));
    } else if (!element.querySelector('[aria-busy]')) {
      [shown, shownTerms] = [vouchers, terms];
      fill(element, vouchers.length ? vouchers.map(offer) : empty(t('本店暂时没有优惠券', 'This shop has no vouchers just now')));
    }
  };
  update(first);
  every(element, pollEvery, () => get(`voucher/list/${shop.id}`).then(update, asRefusal));
  return element;
}
