import { get, needLogin } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { follow } from '../shared/follow.js';
import { minute, money } from '../shared/format.js';
import { t } from '../shared/language.js';
import { loadPage, pager } from '../shared/paging.js';
import { empty, heading } from '../shared/ui.js';
import { chainBalanceNote, loadWithHead } from './places.js';

/** @type {Record<string, string>} */
const kinds = { top_up: t('充值', 'Top-up'), pay: t('支付', 'Payment'), refund: t('退款', 'Refund'), import: t('迁入', 'Brought over') };

/** @param {Place} place */
export async function balanceView(place) {
  needLogin();
  const path = `shop/${place.params.id}`;
  const load = async () => {
    let amount = 0;
    const page = await loadPage(place, async (query) => {
      /** @type {Balance} */
      const balance = await get(`${path}/balance`, query);
      amount = balance.amount;
      return { data: balance.entries, total: balance.total };
    });
    return { amount, page };
  };
  const [{ shop, head }, ledger] = await Promise.all([loadWithHead(place.params.id), follow({
    load,
    draw: ({ amount, page }) => [
      h('section', { class: 'card wallet' }, h('strong', {}, money(amount)),
        h('p', {}, t('仅限本店使用。到收银台报手机号即可充值。', 'For this shop only. To top up, give your phone number at the counter.'))),
      page.rows.length ? h('div', { class: 'card lines' }, page.rows.map(entryLine)) : empty(t('还没有余额记录', 'Nothing has gone in or out yet')),
      pager(place, page),
    ],
  })]);
  return h('div', { class: 'stack narrow' }, heading(t('余额', 'Balance'), { back: `#/${path}`, note: shop.name }), head && chainBalanceNote(head), ledger);
}

/** @param {Entry} entry */
function entryLine({ kind, amount, balance, createTime, orderId }) {
  const name = kind === 'top_up' && amount < 0 ? t('更正', 'Correction') : kinds[kind] ?? kind;
  return h(orderId ? 'a' : 'div', { href: orderId && `#/orders/${orderId}` },
    h('div', {}, h('strong', {}, name), h('p', { class: 'muted' }, minute(createTime))),
    h('div', { class: 'tail' },
      h('strong', { class: amount > 0 && 'gain' }, amount > 0 && '+', money(amount)),
      h('span', { class: 'muted' }, t(`余额 ${money(balance)}`, `Balance ${money(balance)}`))));
}
