import { getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { follow, inPlace } from '../../shared/follow.js';
import { count, minute, money, price } from '../../shared/format.js';
import { icon } from '../../shared/icon.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { badge, heading } from '../../shared/ui.js';
import { demand, isDraw, listed, phaseBadge, phaseOf } from '../../shared/voucher.js';
import { table, twoLines } from '../parts/table.js';
import { may } from '../roles.js';
import { branchNotice, headVouchersAddress } from '../shop/chain.js';

/** The figures of a page of vouchers cost more to count than those of one. */
const pollEvery = 10_000;
/** As many as the server gives, since a series of 31 sales takes only one row. */
const size = 100;

/** @typedef {{id: number, lead: StaffVoucher, sales: StaffVoucher[]}} Row A voucher, or a series by the sale that matters now. */

/** @param {ShopPlace} place */
export async function vouchersView(place) {
  const { shop, role, base } = place;
  return [
    heading(t('优惠券', 'Vouchers'), {
      actions: may(role, 'owner') && !shop.closeTime
        && h('a', { class: 'button primary', href: `#${base}/vouchers/new` }, icon('plus'), t('发布优惠券', 'New voucher')),
    }),
    await branchNotice(shop, (head) => [
      t(`总店“${head}”的通用券也在本店核销，但不列在这里。`, `Vouchers of the head shop, “${head}”, that are for all branches are also redeemed here. `),
      h('a', { href: headVouchersAddress(place) }, t('去查看', 'See them')),
    ]),
    await follow({
      load: async (/** @type {import('../../shared/paging.js').Page<Row> | undefined} */ shown) => {
        const page = await loadPage(place, (query) => getPage(`shop/${shop.id}/vouchers`, { sort: 'running', ...query }), size);
        return { ...page, rows: inPlace(shown?.rows, bySeries(page.rows)) };
      },
      draw: (page) => [list(base, page.rows), pager(place, page)],
      clock: (page) => page.rows.map(({ lead }) => phaseOf(lead)),
      every: pollEvery,
    }),
  ];
}

/**
 * @param {StaffVoucher[]} vouchers
 * @returns {Row[]}
 */
function bySeries(vouchers) {
  const rowOf = (/** @type {Voucher} */ v) => v.seriesId ?? v.id;
  return [...new Set(vouchers.map(rowOf))].map((id) => {
    const sales = vouchers.filter((v) => rowOf(v) === id).sort((a, b) => a.id - b.id);
    const left = sales.filter((v) => !['ended', 'withdrawn'].includes(phaseOf(v)));
    return { id, sales, lead: left.find((v) => v.status === listed) ?? left[0] ?? sales[sales.length - 1] };
  });
}

/**
 * @param {string} base
 * @param {Row[]} rows
 */
const list = (base, rows) => table(rows, 'id', [
  [t('名称', 'Title'), ({ lead, sales }) => twoLines(h('a', { href: `#${base}/vouchers/${lead.id}` }, lead.title), [kindOf(lead), seriesLine(lead, sales)])],
  [t('状态', 'Status'), ({ lead }) => phaseBadge(lead)],
  [t('售价', 'Price'), ({ lead }) => twoLines(money(lead.payValue), t(`面值 ${price(lead.actualValue)}`, `worth ${price(lead.actualValue)}`)), 'number'],
  [t('剩余', 'Left'), ({ lead }) => unitsLeft(lead), 'number'],
  [t('未支付', 'Unpaid'), ({ lead }) => count(lead.orders.unpaid), 'number'],
  [t('已支付', 'Paid'), ({ lead }) => count(lead.orders.paid), 'number'],
  [t('已核销', 'Redeemed'), ({ lead }) => count(lead.orders.redeemed), 'number'],
], t('还没有发布过优惠券', 'No vouchers have been published yet'));

/** @param {StaffVoucher} v */
function unitsLeft(v) {
  const left = v.stock === undefined ? t('不限', 'No limit') : `${count(v.stock)} / ${count(v.total ?? 0)}`;
  return demand(v) ? twoLines(left, demand(v)) : left;
}

/**
 * It counts the sales of this page, which in a long list may not be all of them.
 * @param {Voucher} lead
 * @param {Voucher[]} sales
 */
function seriesLine({ seriesId }, sales) {
  const more = sales.length - 1;
  return seriesId && [h('br'), badge('plain', more ? t(`系列：另有 ${more} 场`, `Series: ${more} more`) : t('系列', 'Series'))];
}

/** @param {Voucher} v */
export function kindOf(v) {
  const { beginTime, endTime } = v;
  return beginTime && endTime ? `${isDraw(v) ? t('抽签', 'Draw') : t('秒杀', 'Flash sale')} · ${minute(beginTime)} – ${minute(endTime)}` : t('普通券', 'Ordinary voucher');
}
