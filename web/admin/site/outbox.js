import { getPage, send } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { catchUp, follow } from '../../shared/follow.js';
import { count, minute } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { button, heading, toast } from '../../shared/ui.js';
import { table, twoLines } from '../parts/table.js';

/** These lists read every shop's rows, so they are polled less often than one shop's. */
export const retryWatchEvery = 5000;

/** @type {Record<string, string>} */
const kinds = {
  check_wechat: t('查询微信支付结果', 'Asking WeChat about a payment'),
  check_alipay: t('查询支付宝支付结果', 'Asking Alipay about a payment'),
  refund_wechat: t('微信退款', 'Refunding through WeChat'),
  refund_alipay: t('支付宝退款', 'Refunding through Alipay'),
  reconcile_wechat: t('核对微信账单', 'Comparing WeChat’s bill'),
  reconcile_alipay: t('核对支付宝账单', 'Comparing Alipay’s bill'),
  withdraw_voucher: t('处理已下架优惠券的订单', 'Ending a withdrawn voucher’s orders'),
  close_shop: t('下架已关闭店铺的优惠券', 'Withdrawing a closed shop’s vouchers'),
  erase_account: t('清除已注销账号的数据', 'Erasing a deleted account’s data'),
  enforce_ban: t('将被封禁的用户移出队列', 'Taking a banned person out of lines'),
  webhook: t('发送 Webhook', 'Sending a webhook'),
};

/** @param {Place} place */
export async function outboxView(place) {
  const note = t('已停止自动重试的后台任务。排除原因后可以重试。', 'Background work that is no longer tried by itself. Retry it once its cause is mended.');
  return [heading(t('失败任务', 'Failed work'), { note }), await follow({
    load: () => loadPage(place, (page) => getPage('site/outbox', page)),
    draw: (page) => [givenUp(page.rows), pager(place, page)],
    every: retryWatchEvery,
  })];
}

/** @param {Work[]} list */
const givenUp = (list) => table(list.map((work) => ({ ...work, key: `${work.shopId} ${work.kind} ${work.subject}` })), 'key', [
  [t('任务', 'Work'), (work) => twoLines(kinds[work.kind] ?? work.kind, subjectOf(work))],
  [t('最后尝试', 'Last tried'), (work) => minute(work.updateTime), 'number wide'],
  [t('失败次数', 'Failures'), (work) => count(work.failures), 'number'],
  [t('原因', 'Reason'), (work) => work.failure, 'prose'],
  [t('操作', 'Action'), retryButton, 'controls'],
], t('没有失败的任务', 'No work has given up'));

/**
 * The view of what a piece of work is about. A merchant order number and a webhook's ID each hold an order's ID.
 * @param {Work} work
 */
function viewOf({ shopId, kind, subject }) {
  if (kind === 'erase_account' || kind === 'enforce_ban') return `#/search?userId=${subject}`;
  if (kind === 'close_shop') return `#/shop/${shopId}/details/close`;
  if (kind === 'withdraw_voucher') return `#/shop/${shopId}/vouchers/${parseInt(subject, 10)}/withdraw`;
  const orderId = /^(?:msg_)?0*(\d+)_\w+$/.exec(subject)?.[1];
  return shopId && orderId ? `#/shop/${shopId}/orders/${orderId}` : undefined;
}

/** @param {Work} work */
const subjectOf = (work) => (viewOf(work) ? h('a', { href: viewOf(work) }, work.subject) : work.subject);

/**
 * It only brings the work's next try forward, so it is harmless to repeat.
 * @param {Work} work
 */
export const retryButton = ({ shopId, kind, subject }) => button(t('立即重试', 'Retry now'), async () => {
  await send('POST', 'site/outbox/retry', { shopId, kind, subject }).finally(catchUp);
  toast(t('正在重试', 'It is being tried again'));
});
