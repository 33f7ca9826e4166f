import { get } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { follow } from '../shared/follow.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { isUpload, picture, picturesOf } from '../shared/shop.js';
import { heading } from '../shared/ui.js';
import { voucherClock } from '../shared/voucher.js';
import { drawOffers, loadOffers } from './offers.js';
import { rating, whereabouts } from './shops.js';

/** @typedef {[Shop, import('./offers.js').Offers]} State */

/** @param {Place} place */
export const shopView = ({ params: { id } }) => follow({
  load: (/** @type {State | undefined} */ shown, prompted) => Promise.all([
    shown && !prompted ? shown[0] : get(`shop/${id}`), loadOffers(id, shown?.[1], prompted),
  ]),
  draw: ([shop, offers]) => [about(shop), h('h2', {}, t('优惠券', 'Vouchers')), drawOffers(offers)],
  clock: ([, offers]) => offers.vouchers.map(voucherClock),
  crowded: true,
  partial: ([, offers]) => !offers.orders,
});

/** @param {Shop} shop */
function about(shop) {
  const pictures = picturesOf(shop).filter(isUpload);
  return [
    heading(shop.name, { back: '#/' }),
    pictures.length > 1 && h('div', { class: 'gallery', tabindex: 0, role: 'group', 'aria-label': t('店铺图片', 'Pictures') },
      pictures.map((address) => picture(shop, address))),
    h('section', { class: 'card tile' }, pictures.length <= 1 && picture(shop),
      h('div', {}, rating(shop), h('p', { class: 'muted' }, whereabouts(shop)),
        shop.openHours && h('p', { class: 'muted' }, t(`营业时间 ${shop.openHours}`, `Open ${shop.openHours}`)),
        h('a', { class: 'with-icon', href: `#/shop/${shop.id}/balance` }, icon('wallet'), t('我在本店的余额', 'My balance here')))),
  ];
}
