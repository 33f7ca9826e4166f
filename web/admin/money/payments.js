import { downloadCSV, getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { field, input } from '../../shared/form.js';
import { count, money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { heading } from '../../shared/ui.js';
import { exportButton, filtered, filterForm } from '../parts/report.js';
import { table, twoLines } from '../parts/table.js';
import { orderLink, paymentStatusCell, transactionCell } from './payment-cells.js';

const accounts = { site: t('平台', 'The site’s'), shop: t('本店', 'The shop’s') };

/** @param {ShopPlace} place */
export async function paymentsView(place) {
  const { transactionId, from, to } = place.query;
  const search = { transactionId, from, to };
  const path = `shop/${place.shop.id}/payments`;
  const idField = field(t('交易单号', 'Transaction ID'), input('transactionId', { value: transactionId }));
  idField.classList.add('long');
  const filters = filterForm(place, search, idField);
  return [
    heading(t('收款记录', 'Payments'), {
      note: t('通过微信和支付宝收到的款项。', 'The money that came through WeChat and Alipay.'),
      actions: exportButton(filters, (values) => downloadCSV(path, values, `payments-${place.shop.id}`)),
    }),
    await filtered(filters, () => loadPage(place, (page) => getPage(path, { ...search, ...page })), (page) => results(place, page)),
  ];
}

/**
 * @param {ShopPlace} place
 * @param {import('../../shared/paging.js').Page<Payment>} page
 */
function results(place, page) {
  const { rows, total = 0 } = page;
  return [
    total > 0 && h('p', { class: 'muted' }, t(`共 ${count(total)} 笔`, `Payments found: ${count(total)}`)),
    table(rows, 'id', [
      [t('交易', 'Transaction'), transactionCell],
      [t('订单', 'Order'), (p) => twoLines(orderLink(p), p.number), 'wide'],
      [t('收款账户', 'Account'), (p) => (p.account ? accounts[p.account] : '–')],
      [t('状态', 'Status'), paymentStatusCell, 'wide'],
      [t('金额', 'Amount'), (p) => money(p.amount), 'number'],
    ], t('没有符合条件的收款', 'No payments match')),
    pager(place, page),
  ];
}
