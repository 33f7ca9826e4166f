import { getPage } from '../../shared/api.js';
import { defineAction } from '../../shared/attempts.js';
import { confirm } from '../../shared/dialog.js';
import { fill, h } from '../../shared/dom.js';
import { followAside, seldom } from '../../shared/follow.js';
import { changed, field, form, input, readYuan, submit, valuesOf } from '../../shared/form.js';
import { money, plainPhone, second } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { reveal } from '../../shared/taps.js';
import { card, empty, heading } from '../../shared/ui.js';
import { personCell, table, twoLines } from '../parts/table.js';
import { may } from '../roles.js';
import { branchNotice } from '../shop/chain.js';
import { verdict } from './verdict.js';

const size = 10;

/** @param {number} fen */
const balanceNow = (fen) => t(`当前余额 ${money(fen)}`, `Balance ${money(fen)}`);

/**
 * The list of balances shows only part of a phone, so paying one back names its buyer by `userId`.
 * @typedef {{shopId: number, phone: string, userId?: number, amount: number}} Credit
 */

export const topUp = defineAction({
  name: 'top-up',
  addsUp: true,
  request: (/** @type {Credit} */ { shopId, phone, userId, amount }) => ({ path: `shop/${shopId}/top-up`, body: userId ? { userId, amount } : { phone, amount } }),
  describe: ({ phone, userId, amount }) => (userId ? t(`向 ${phone} 退还余额 ${money(-amount)}`, `Paying ${money(-amount)} back to ${phone}`)
    : t(`为 ${plainPhone(phone)} 充值 ${money(amount)}`, `Top-up of ${money(amount)} for ${plainPhone(phone)}`)),
  subject: ({ shopId }) => shopId, // not the phone, which the next try may get wrong or right
  sequel: (_, outcome) => outcome.done && balanceNow(outcome.result.balance),
});

/** @param {ShopPlace} place */
export async function topUpView(place) {
  const owner = may(place.role, 'owner');
  const screen = h('div', { class: 'screen', 'aria-live': 'assertive' });
  const ready = () => fill(screen, verdict('plain', 'wallet', t('先收款，再充值', 'Take the money, then top up'),
    h('p', {}, t('余额只能在本店使用', 'The balance can be spent only at this shop'))));
  ready();

  const onSubmit = async (/** @type {Values} */ values) => {
    const [phone, amount] = [values.phone, readYuan(values, 'amount', owner)];
    ready();
    // A cashier cannot take a top-up back, so it is read out first.
    await confirm({ title: t(`充值 ${money(amount)}？`, `Add ${money(amount)}?`), body: t(`计入 ${phone} 的余额。`, `It goes to the balance of ${phone}.`), yes: t('确认', 'Confirm') });
    fill(screen, toppedUp(await topUp({ shopId: place.shop.id, phone, amount }, editor)));
    if (!Object.keys(changed(valuesOf(editor), values)).length) editor.reset(); // unless it holds the next buyer by now
    reveal(screen);
  };
  const editor = form(onSubmit,
    field(t('顾客手机号', 'Buyer’s phone'), input('phone', { type: 'tel', required: true })),
    // A phone's decimal keypad has no minus sign.
    field(t('金额（元）', 'Amount (¥)'), input('amount', { inputmode: !owner && 'decimal', required: true }),
      owner && t('填负数可更正多充的金额', 'A negative amount corrects a mistake')),
    submit(t('充值', 'Top up'), 'primary large'));
  const past = followAside({
    load: () => loadPage(place, (page) => getPage(`shop/${place.shop.id}/top-ups`, page), size),
    draw: (page) => [pastTopUps(page.rows), pager(place, page)],
    every: seldom,
  });
  return [
    heading(t('余额充值', 'Top-ups')),
    await branchNotice(place.shop, (head) => t(`在这里充值计入本分店的余额，不能用来购买总店“${head}”的券。`,
      `A top-up here goes to this branch’s own balance. That does not pay for vouchers of the head shop, “${head}”.`)),
    place.shop.closeTime ? noMoreTopUps(place) : h('div', { class: 'counter single' }, card('', editor), screen),
    h('h2', {}, t('充值记录', 'Past top-ups')),
    past.element,
  ];
}

/** @param {ShopPlace} place */
const noMoreTopUps = ({ role, base }) => card('', empty(t('已关闭的店铺不能充值', 'A closed shop takes no top-ups'),
  may(role, 'owner') && h('a', { class: 'button', href: `#${base}/balances` }, t('退还余额', 'Pay balances back'))));

/** @param {TopUp} entry */
function toppedUp({ amount, balance, buyer }) {
  const title = amount < 0 ? t(`已更正 ${money(amount)}`, `Corrected by ${money(amount)}`) : t(`已充值 ${money(amount)}`, `Added ${money(amount)}`);
  return verdict('good', 'check', title, h('p', { class: 'worth' }, balanceNow(balance)), h('p', {}, `${buyer.nickName} · ${buyer.phone}`));
}

/** @param {TopUp[]} entries */
const pastTopUps = (entries) => table(entries, 'id', [
  [t('时间', 'Time'), (entry) => second(entry.createTime)],
  [t('顾客', 'Buyer'), (entry) => personCell(entry.buyer)],
  [t('操作人', 'Made by'), (entry) => entry.cashier.nickName],
  [t('金额', 'Amount'), (entry) => twoLines(money(entry.amount), t(`余额 ${money(entry.balance)}`, `balance ${money(entry.balance)}`)), 'number'],
], t('还没有充值记录', 'No top-ups yet'));
