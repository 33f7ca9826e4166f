import { getPage, isUnsettled, postOnce } from '../shared/api.js';
import { ask } from '../shared/dialog.js';
import { fill, h } from '../shared/dom.js';
import { field, form, input, readYuan, submit } from '../shared/form.js';
import { money, second } from '../shared/format.js';
import { t } from '../shared/language.js';
import { card, heading, pager, region } from '../shared/ui.js';
import { may } from './roles.js';
import { personCell, table, twoLines } from './table.js';
import { verdict } from './verdict.js';

const size = 10;

/** @param {ShopPlace} place */
export async function topUpView(place) {
  const owner = may(place.role, 'owner');
  const past = region(() => pastTopUps(place));
  const screen = h('div', { class: 'screen', 'aria-live': 'assertive' });
  const ready = () => fill(screen, verdict('plain', 'wallet', t('先收款，再充值', 'Take the money, then top up'),
    h('p', {}, t('余额只能在本店使用', 'The balance can be spent only at this shop'))));
  ready();

  const topUp = async (/** @type {Values} */ values) => {
    const amount = readYuan(values, 'amount', owner);
    ready();
    if (!(await confirmed(values.phone, amount))) return;
    const path = `shop/${place.shop.id}/top-up`;
    const body = { phone: values.phone, amount };
    const again = isUnsettled(path, body);
    fill(screen, toppedUp(await postOnce(path, body), again));
    editor.reset();
    screen.scrollIntoView({ block: 'nearest' });
    past.reload();
  };
  const editor = form(topUp,
    field(t('顾客手机号', 'Buyer’s phone'), input('phone', { type: 'tel', required: true })),
    // A phone's decimal keypad has no minus sign.
    field(t('金额（元）', 'Amount (¥)'), input('amount', { inputmode: !owner && 'decimal', required: true }),
      owner && t('填负数可更正多充的金额', 'A negative amount corrects a mistake')),
    submit(t('充值', 'Top up'), 'primary large'));
  return [
    heading(t('余额充值', 'Top-ups')),
    h('div', { class: 'counter single' }, card('', editor), screen),
    h('h2', {}, t('充值记录', 'Past top-ups')),
    past.element,
  ];
}

/**
 * @param {TopUp} entry
 * @param {boolean} again Whether this repeated a try that got no answer, and so may have added nothing new.
 */
function toppedUp({ amount, balance, buyer, createTime }, again) {
  const title = amount < 0 ? t(`已更正 ${money(amount)}`, `Corrected by ${money(amount)}`) : t(`已充值 ${money(amount)}`, `Added ${money(amount)}`);
  return verdict(again ? 'warn' : 'good', 'check', title,
    again && h('p', {}, h('strong', {}, t(
      `与刚才没有响应的那次算作同一笔（${second(createTime)}）。如果顾客又付了一次钱，请再充值一次。`,
      `This and the try that got no answer count as one (${second(createTime)}). If the buyer has paid again, top up once more.`))),
    h('p', { class: 'worth' }, t(`当前余额 ${money(balance)}`, `Balance ${money(balance)}`)),
    h('p', {}, `${buyer.nickName} · ${buyer.phone}`));
}

/**
 * A cashier cannot take a top-up back, so it is read out first.
 * @param {string} phone
 * @param {number} amount
 * @returns {Promise<boolean>}
 */
function confirmed(phone, amount) {
  return new Promise((resolve) => {
    const question = { title: t(`充值 ${money(amount)}？`, `Add ${money(amount)}?`), body: t(`计入 ${phone} 的余额。`, `It goes to the balance of ${phone}.`), yes: t('确认', 'Confirm') };
    ask(question, () => resolve(true)).addEventListener('close', () => resolve(false));
  });
}

/** @param {ShopPlace} place */
async function pastTopUps(place) {
  /** @type {{data: TopUp[], total: number}} */
  const { data, total } = await getPage(`shop/${place.shop.id}/top-ups`, { current: place.query.current, size });
  return [
    table(data, [
      [t('时间', 'Time'), (entry) => second(entry.createTime)],
      [t('顾客', 'Buyer'), (entry) => personCell(entry.buyer)],
      [t('操作人', 'Made by'), (entry) => entry.cashier.nickName],
      [t('金额', 'Amount'), (entry) => twoLines(money(entry.amount), t(`余额 ${money(entry.balance)}`, `balance ${money(entry.balance)}`)), 'number'],
    ], t('还没有充值记录', 'No top-ups yet')),
    pager(place, { size, shown: data.length, total }),
  ];
}
