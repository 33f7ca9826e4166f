import { getPage } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { count, minute, money, price } from '../shared/format.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { heading, pager } from '../shared/ui.js';
import { phaseBadge } from '../shared/voucher.js';
import { may } from './roles.js';
import { table, twoLines } from './table.js';

const size = 20;

/** @param {ShopPlace} place */
export async function vouchersView(place) {
  const { shop, role, base, query } = place;
  /** @type {{data: StaffVoucher[], total: number}} */
  const { data, total } = await getPage(`shop/${shop.id}/vouchers`, { current: query.current, size });
  return [
    heading(t('优惠券', 'Vouchers'), {
      actions: may(role, 'owner') && h('a', { class: 'button primary', href: `#${base}/vouchers/new` }, icon('plus'), t('发布优惠券', 'New voucher')),
    }),
    table(data, [
      [t('名称', 'Title'), (v) => twoLines(h('a', { href: `#${base}/vouchers/${v.id}` }, v.title), kindOf(v))],
      [t('状态', 'Status'), phaseBadge],
      [t('售价', 'Price'), (v) => twoLines(money(v.payValue), t(`面值 ${price(v.actualValue)}`, `worth ${price(v.actualValue)}`)), 'number'],
      [t('剩余', 'Left'), (v) => (v.stock === undefined ? t('不限', 'No limit') : `${count(v.stock)} / ${count(v.total ?? 0)}`), 'number'],
      [t('待支付', 'Unpaid'), (v) => count(v.orders.unpaid), 'number'],
      [t('已支付', 'Paid'), (v) => count(v.orders.paid), 'number'],
      [t('已核销', 'Redeemed'), (v) => count(v.orders.redeemed), 'number'],
    ], t('还没有发布过优惠券', 'No vouchers have been published yet')),
    pager(place, { size, shown: data.length, total }),
  ];
}

/** @param {Voucher} v */
export function kindOf({ beginTime, endTime }) {
  return beginTime && endTime ? `${t('秒杀', 'Flash sale')} · ${minute(beginTime)} – ${minute(endTime)}` : t('普通券', 'Ordinary voucher');
}
