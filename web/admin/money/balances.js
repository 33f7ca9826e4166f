import { downloadCSV, request } from '../../shared/api.js';
import { ask } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { follow, seldom } from '../../shared/follow.js';
import { field, input, readYuan } from '../../shared/form.js';
import { money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { button, heading, toast } from '../../shared/ui.js';
import { topUp } from '../counter/top-up.js';
import { stats } from '../parts/chart.js';
import { csvButton } from '../parts/report.js';
import { buyers, figure } from '../parts/sums.js';
import { personCell, table } from '../parts/table.js';

/** @param {ShopPlace} place */
export async function balancesView(place) {
  const { id } = place.shop;
  const path = `shop/${id}/balances`;
  const load = async () => {
    let amount = 0;
    const page = await loadPage(place, async (query) => {
      const reply = await request('GET', path, { query });
      amount = reply.sum;
      return reply;
    });
    return { page, held: { amount, count: page.total ?? 0 } };
  };
  return [
    heading(t('顾客余额', 'Balances'), {
      note: t('顾客已预付、还没有花掉的钱。', 'The money that buyers have prepaid and not yet spent.'),
      actions: csvButton(() => downloadCSV(path, {}, `balances-${id}`)),
    }),
    await follow({
      load,
      draw: ({ page, held }) => [stats(figure(t('余额合计', 'Held in all'), held, buyers)), list(id, page.rows), pager(place, page)],
      every: seldom,
    }),
  ];
}

/**
 * @param {number} shopId
 * @param {HeldBalance[]} balances
 */
const list = (shopId, balances) => table(balances.map((balance) => ({ ...balance, id: balance.buyer.id })), 'id', [
  [t('顾客', 'Buyer'), ({ buyer }) => personCell(buyer)],
  [t('余额', 'Balance'), ({ amount }) => money(amount), 'number'],
  [t('操作', 'Action'), (balance) => button(t('退还…', 'Pay back…'), () => askIfPaidBack(shopId, balance)), 'controls'],
], t('没有顾客有余额', 'No buyer has a balance'));

/**
 * @param {number} shopId
 * @param {HeldBalance} balance
 */
function askIfPaidBack(shopId, { buyer, amount }) {
  const body = [
    h('p', {}, h('strong', {}, `${buyer.nickName} · ${buyer.phone}`)),
    h('p', {}, t('请自行把钱退给顾客。此操作只扣减余额，不会转账。', 'Give them the money yourself. This only takes it off their balance; it moves no money.')),
    field(t('退还金额（元）', 'Paid back (¥)'), input('amount', { inputmode: 'decimal', required: true, value: (amount / 100).toFixed(2) }),
      t(`余额 ${money(amount)}`, `They have ${money(amount)}`)),
  ];
  ask({ title: t('记录退还余额', 'Record paying a balance back'), body, yes: t('已退还', 'I paid it back') }, async (values, origin) => {
    const fen = readYuan(values, 'amount');
    const { balance } = await topUp({ shopId, phone: buyer.phone, userId: buyer.id, amount: -fen }, origin);
    toast(t(`已记录，余额还剩 ${money(balance)}`, `Recorded. ${money(balance)} is left`));
  });
}
