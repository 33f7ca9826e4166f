import { getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { follow } from '../../shared/follow.js';
import { money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { refundReasons } from '../../shared/order.js';
import { loadPage, pager } from '../../shared/paging.js';
import { heading } from '../../shared/ui.js';
import { orderLink, refundProgressCell, transactionCell } from '../money/payment-cells.js';
import { table, twoLines } from '../parts/table.js';
import { retryButton, retryWatchEvery } from './outbox.js';

/** @param {Place} place */
export async function siteRefundsView(place) {
  const note = t('所有店铺尚未退回的款项。失败的退款，排除原因后可以重试。', 'All shops’ refunds that have not gone back. Retry a failed one once its cause is mended.');
  return [heading(t('未退款项', 'Unsent refunds'), { note }), await follow({
    load: () => loadPage(place, (page) => getPage('site/refunds', page)),
    draw: (page) => [unsent(page.rows), pager(place, page)],
    every: retryWatchEvery,
  })];
}

/** @param {Payment[]} payments */
const unsent = (payments) => table(payments.map((p) => ({ ...p, key: `${p.shopId} ${p.id}` })), 'key', [
  [t('交易', 'Transaction'), transactionCell],
  [t('店铺与订单', 'Shop and order'), (p) => twoLines(h('a', { href: `#/shop/${p.shopId}/refunds` }, p.shopName ?? `#${p.shopId}`), orderLink(p)), 'wide'],
  [t('金额', 'Amount'), (p) => twoLines(money(p.amount), p.reason && refundReasons[p.reason]), 'number'],
  [t('进度', 'Progress'), refundProgressCell, 'prose'],
  [t('操作', 'Action'), ({ sending, work }) => work && (!sending || work.failures > 0) && retryButton(work), 'controls'],
], t('没有未退的款项', 'Every refund has gone back'));
