import { getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { follow, seldom } from '../../shared/follow.js';
import { count, minute, money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { payTypes } from '../../shared/order.js';
import { loadPage, pager } from '../../shared/paging.js';
import { badge, card, empty, heading } from '../../shared/ui.js';
import { orderLink } from '../money/payment-cells.js';

/** A day with more differences than this starts folded. */
const fewDifferences = 5;

/** @type {Record<string, (billed: string, booked: string) => string>} */
const wordings = {
  unknown_payment: (billed) => t(`账单有一笔 ${billed} 的收款，本站没有记录。`, `The bill has a payment of ${billed} that is not in the books.`),
  missing_payment: (_, booked) => t(`本站记有一笔 ${booked} 的收款，账单里没有。`, `The books have a payment of ${booked} that is not in the bill.`),
  payment_amount: (billed, booked) => t(`一笔收款在账单里是 ${billed}，本站记为 ${booked}。`, `A payment is ${billed} in the bill, but ${booked} in the books.`),
  unknown_refund: (billed) => t(`账单有一笔 ${billed} 的退款，本站没有记录。`, `The bill has a refund of ${billed} that is not in the books.`),
  missing_refund: (_, booked) => t(`本站记有一笔 ${booked} 的退款，账单里没有。`, `The books have a refund of ${booked} that is not in the bill.`),
  refund_amount: (billed, booked) => t(`一笔退款在账单里是 ${billed}，本站记为 ${booked}。`, `A refund is ${billed} in the bill, but ${booked} in the books.`),
  unread_bill: () => t('支付渠道拒绝提供一家店铺的账单，该店未核对。', 'The gateway refused a shop’s bill, so that shop was not compared.'),
};

/** @param {Place} place */
export async function reconciliationsView(place) {
  const note = t('支付渠道每天的账单与本站记录的比对，按北京时间分日。', 'Each day’s bill from the gateways, compared with the site’s books. Days follow Beijing time.');
  return [heading(t('渠道对账', 'Reconciliation'), { note }), await follow({
    load: () => loadPage(place, (page) => getPage('site/reconciliations', page)),
    draw: (page) => [
      page.rows.length ? page.rows.map(dayCard) : card('', empty(t('还没有核对过账单', 'No bill has been compared yet'))),
      pager(place, page),
    ],
    every: seldom,
  })];
}

/** @param {Reconciliation} day */
function dayCard({ date, payType, paid, refunded, differenceCount, differences, createTime }) {
  const [found, listed] = [count(differenceCount), count(differences.length)];
  return h('section', { class: 'card reconciliation', 'data-key': `${date} ${payType}` },
    h('div', { class: 'actions between' }, h('h2', {}, `${date} · ${payTypes[payType]}`),
      differenceCount ? badge('bad', t(`${found} 处差异`, `Differences: ${found}`)) : badge('good', t('一致', 'No differences'))),
    h('p', { class: 'legend muted' },
      h('span', {}, t(`账单收款 ${money(paid.amount)}（${count(paid.count)} 笔）`, `Paid ${money(paid.amount)} (${count(paid.count)})`)),
      h('span', {}, t(`账单退款 ${money(refunded.amount)}（${count(refunded.count)} 笔）`, `Refunded ${money(refunded.amount)} (${count(refunded.count)})`)),
      h('span', {}, t(`核对于 ${minute(createTime)}`, `Compared ${minute(createTime)}`))),
    differenceCount > 0 && h('details', { open: differenceCount <= fewDifferences },
      h('summary', {}, t('差异明细', 'What differs')),
      h('ul', {}, differences.map(differenceLine)),
      differences.length < differenceCount && h('p', { class: 'hint' },
        t(`这里只列出前 ${listed} 处，voucherd reconcile 命令会列出全部。`, `These are the first ${listed}. The command “voucherd reconcile” prints all.`))));
}

/** @param {Difference} difference */
function differenceLine({ kind, billed, booked, shopId, orderId, number, transactionId, why }) {
  /** @type {(label: string, value: Child) => Child} */
  const detail = (label, value) => !!value && h('span', {}, `${label} `, value);
  return h('li', {},
    h('p', {}, wordings[kind]?.(money(billed), money(booked)) ?? kind),
    why && h('p', { class: 'muted' }, why),
    h('p', { class: 'references muted' },
      detail(t('店铺', 'Shop'), shopId && h('a', { href: `#/shop/${shopId}/payments` }, `#${shopId}`)),
      detail(t('订单', 'Order'), shopId && orderId ? orderLink({ shopId, orderId }) : orderId),
      detail(t('商户单号', 'Merchant number'), number),
      detail(t('交易单号', 'Transaction'), transactionId)));
}
