import { getPage } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { follow, inPlace } from '../shared/follow.js';
import { count, minute, money, price } from '../shared/format.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { loadPage, pager } from '../shared/paging.js';
import { heading } from '../shared/ui.js';
import { phaseBadge, phaseOf } from '../shared/voucher.js';
import { may } from './roles.js';
import { table, twoLines } from './table.js';

/** The figures of a page of vouchers cost more to count than those of one. */
const pollEvery = 10_000;

/** @param {ShopPlace} place */
export async function vouchersView(place) {
  const { shop, role, base } = place;
  return [
    heading(t('优惠券', 'Vouchers'), {
      actions: may(role, 'owner') && h('a', { class: 'button primary', href: `#${base}/vouchers/new` }, icon('plus'), t('发布优惠券', 'New voucher')),
    }),
    await follow({
      load: async (/** @type {import('../shared/paging.js').Page<StaffVoucher> | undefined} */ shown) => {
        const page = await loadPage(place, (query) => getPage(`shop/${shop.id}/vouchers`, { sort: 'running', ...query }));
        return { ...page, rows: inPlace(shown?.rows, page.rows) };
      },
      draw: (page) => [list(base, page.rows), pager(place, page)],
      clock: (page) => page.rows.map(phaseOf),
      every: pollEvery,
    }),
  ];
}

/**
 * @param {string} base
 * @param {StaffVoucher[]} vouchers
 */
const list = (base, vouchers) => table(vouchers, 'id', [
  [t('名称', 'Title'), (v) => twoLines(h('a', { href: `#${base}/vouchers/${v.id}` }, v.title), kindOf(v))],
  [t('状态', 'Status'), phaseBadge],
  [t('售价', 'Price'), (v) => twoLines(money(v.payValue), t(`面值 ${price(v.actualValue)}`, `worth ${price(v.actualValue)}`)), 'number'],
  [t('剩余', 'Left'), (v) => (v.stock === undefined ? t('不限', 'No limit') : `${count(v.stock)} / ${count(v.total ?? 0)}`), 'number'],
  [t('未支付', 'Unpaid'), (v) => count(v.orders.unpaid), 'number'],
  [t('已支付', 'Paid'), (v) => count(v.orders.paid), 'number'],
  [t('已核销', 'Redeemed'), (v) => count(v.orders.redeemed), 'number'],
], t('还没有发布过优惠券', 'No vouchers have been published yet'));

/** @param {Voucher} v */
export function kindOf({ beginTime, endTime }) {
  return beginTime && endTime ? `${t('秒杀', 'Flash sale')} · ${minute(beginTime)} – ${minute(endTime)}` : t('普通券', 'Ordinary voucher');
}
