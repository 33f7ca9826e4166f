import { get } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { follow } from '../shared/follow.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { isUpload } from '../shared/picture.js';
import { picture, picturesOf } from '../shared/shop.js';
import { empty, heading, notice } from '../shared/ui.js';
import { paused, runningFirst, voucherClock } from '../shared/voucher.js';
import { withOrders } from './holdings.js';
import { drawOffers } from './offers.js';
import { chainBalanceNote, loadWithHead, openHours } from './places.js';
import { standsForItsSeries } from './series.js';
import { rating, whereabouts } from './shops.js';

/** @typedef {import('./holdings.js').Offers} Offers */
/** @typedef {[{shop: Shop, head?: Shop}, Offers]} State */

const closed = t('本店已关闭。本店未使用的券会自动退款，剩余的余额请向商家取回。',
  'This shop has closed. Its unused vouchers are refunded by themselves. Ask the shop for any balance that you have left.');

/** @param {Place} place */
export const shopView = ({ params: { id } }) => follow({
  load: (/** @type {State | undefined} */ shown, prompted) => Promise.all([
    shown && !prompted ? shown[0] : loadWithHead(id), loadOffers(id, shown?.[1], prompted),
  ]),
  draw: ([{ shop, head }, offers]) => [
    about(shop, head),
    shop.closeTime ? notice('warn', closed) : onSale(offers, head),
  ],
  clock: ([, offers]) => offers.vouchers.map(voucherClock),
  crowded: true,
  partial: ([, offers]) => !offers.orders,
});

/**
 * @param {Offers} offers
 * @param {Shop | undefined} head
 */
const onSale = (offers, head) => [
  h('h2', {}, t('优惠券', 'Vouchers')),
  head && offers.vouchers.some((v) => v.shopId === head.id && v.payValue) && chainBalanceNote(head),
  offers.vouchers.length ? drawOffers(offers) : empty(t('本店暂时没有优惠券', 'This shop has no vouchers just now')),
];

/**
 * @param {string} shopId
 * @param {Offers | undefined} shown
 * @param {boolean} prompted
 */
async function loadOffers(shopId, shown, prompted) {
  /** @type {Voucher[]} */
  const listed = await get(`voucher/list/${shopId}`);
  // A card that is on screen stays, or those below it would move: also when its voucher is paused, and so leaves the list.
  /** @type {Voucher[]} */
  const kept = shown?.vouchers.map((old) => listed.find(({ id }) => id === old.id) ?? { ...old, status: paused }) ?? [];
  const added = listed.filter((v) => !kept.includes(v) && standsForItsSeries(v, listed));
  return withOrders([...kept, ...runningFirst(added)], shown, prompted);
}

/**
 * @param {Shop} shop
 * @param {Shop | undefined} head
 */
function about(shop, head) {
  const pictures = picturesOf(shop).filter(isUpload);
  return [
    heading(shop.name, { back: '#/shops', note: head && [t('所属连锁：', 'A branch of '), h('a', { href: `#/shop/${head.id}` }, head.name)] }),
    pictures.length > 1 && h('div', { class: 'gallery', tabindex: 0, role: 'group', 'aria-label': t('店铺图片', 'Pictures') },
      pictures.map((address) => picture(shop, address))),
    h('section', { class: 'card tile' }, pictures.length <= 1 && picture(shop),
      h('div', {}, rating(shop), h('p', { class: 'muted' }, whereabouts(shop)), openHours(shop),
        h('a', { class: 'with-icon', href: `#/shop/${shop.id}/balance` }, icon('wallet'), t('我在本店的余额', 'My balance here')))),
  ];
}
