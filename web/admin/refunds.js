import { getPage, send } from '../shared/api.js';
import { ask } from '../shared/dialog.js';
import { h } from '../shared/dom.js';
import { minute, money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { payTypes } from '../shared/order.js';
import { refresh } from '../shared/router.js';
import { button, heading, pager, toast } from '../shared/ui.js';
import { table, twoLines } from './table.js';

const size = 20;

/** @type {Record<string, string>} */
const reasons = {
  refund: t('订单退款', 'Order refunded'),
  late: t('订单关闭后才到账', 'Paid too late'),
  second: t('重复支付', 'Paid twice'),
  wrong_amount: t('金额不符', 'Wrong amount'),
};

/** @param {ShopPlace} place */
export async function refundsView(place) {
  const path = `shop/${place.shop.id}/refunds-owed`;
  /** @type {{data: Payment[], total: number}} */
  const { data, total } = await getPage(path, { current: place.query.current, size });
  const note = t('请先在支付平台退款，再在这里标记。', 'Send each one back through its gateway, then mark it here.');
  return [
    heading(t('待退款', 'Refunds owed'), { note }),
    table(data, [
      [t('交易', 'Transaction'), (p) => twoLines(p.transactionId, `${payTypes[p.payType]} · ${minute(p.createTime)}`)],
      [t('订单', 'Order'), (p) => h('a', { href: `#${place.base}/orders/${p.orderId}` }, p.orderId), 'wide'],
      [t('原因', 'Reason'), (p) => reasons[p.reason] ?? p.reason],
      [t('金额', 'Amount'), (p) => money(p.amount), 'number'],
      [t('操作', 'Action'), (p) => button(t('标记已退', 'Mark as sent'), () => markSent(path, p)), 'controls'],
    ], t('没有待退的款项', 'Nothing is owed')),
    pager(place, { size, shown: data.length, total }),
  ];
}

/**
 * @param {string} path
 * @param {Payment} payment
 */
function markSent(path, { id, amount, payType }) {
  const body = t(`确认已通过${payTypes[payType]}退回 ${money(amount)}。此操作只作记录，不会转账。`,
    `Confirm that ${money(amount)} went back through ${payTypes[payType]}. This only records it; it moves no money.`);
  ask({ title: t('已经退款了吗？', 'Has it been sent?'), body, yes: t('已退款', 'It was sent') }, async () => {
    await send('POST', `${path}/${id}/sent`);
    toast(t('已标记', 'Marked as sent'));
    await refresh();
  });
}
