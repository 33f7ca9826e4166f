// Withdrawing a voucher and closing a shop go alike: what it would touch, a question, and then its progress.
import { get, quickTimeout, Refusal } from '../../shared/api.js';
import { defineAction } from '../../shared/attempts.js';
import { ask } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { follow } from '../../shared/follow.js';
import { field, input } from '../../shared/form.js';
import { count, minute, money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { refresh } from '../../shared/router.js';
import { badge, button, card, facts, notice } from '../../shared/ui.js';
import { stats } from './chart.js';
import { reasonField } from './reason.js';
import { buyers, figure, orders } from './sums.js';

/**
 * @typedef {object} Plan
 * @property {string} path It gives the figures, and starts the work.
 * @property {string} base The address of its shop's views.
 * @property {string} name Of the voucher or the shop.
 * @property {string} verb What the button says.
 * @property {string} word What must be typed, since there is no way back.
 * @property {(ending: Ending) => string[]} effects Beside those on orders and lines.
 */

/** Each reading counts the orders that are left. */
const pollEvery = 10_000;
const whileWorking = { every: 1500, longestPause: 1500 };

const start = defineAction({
  name: 'end',
  request: (/** @type {{path: string, name: string, verb: string, reason: string}} */ { path, reason }) => ({ path, body: { reason } }),
  describe: ({ verb, name }) => `${verb} · ${name}`,
  subject: ({ path }) => path,
  find: async ({ path }) => ({ done: (await get(path, {}, { timeout: quickTimeout })).state !== 'open' }),
});

/** @param {Plan} plan */
export const endingPart = (plan) => follow({
  load: () => /** @type {Promise<Ending>} */ (get(plan.path)),
  draw: (ending) => (ending.state === 'open' ? preview(plan, ending) : progress(plan, ending)),
  every: pollEvery,
  pace: ({ state }) => (state === 'working' ? whileWorking : undefined),
});

/** @param {Ending} ending */
const balancesFigure = ({ balances }) => !!balances && figure(t('顾客余额', 'Balances held'), balances, buyers);

/**
 * @param {Plan} plan
 * @param {Ending} ending
 */
function preview(plan, ending) {
  const { unused, unpaid, waiting } = ending;
  const effects = [
    ...plan.effects(ending),
    t('已付未用的订单全部退款，未支付的全部取消。已核销的不变。', 'Every paid, unused order is refunded, and every unpaid one is cancelled. Redeemed orders stay.'),
    t('候补和抽签随即结束，提醒不再发送。', 'Waiting lists and draws end, and reminders are not sent.'),
  ];
  return [
    stats(figure(t('将退款', 'To refund'), unused), figure(t('将取消', 'To cancel'), unpaid),
      waiting > 0 && [t('排队中', 'In line'), count(waiting), t('将失去位置', 'lose their places')], balancesFigure(ending)),
    card(t('会发生什么', 'What happens'), h('ul', { class: 'effects' }, effects.map((effect) => h('li', {}, effect))),
      h('div', { class: 'actions' }, button(`${plan.verb}…`, () => askToEnd(plan, ending), 'primary danger'))),
  ];
}

/**
 * @param {Plan} plan
 * @param {Ending} ending
 */
function askToEnd({ path, name, verb, word }, { unused, unpaid }) {
  const body = [
    h('p', {}, h('strong', {}, name)),
    notice('bad', t(`此操作无法撤销。按目前的订单，将退款 ${money(unused.amount)}（${orders(unused.count)}），取消 ${orders(unpaid.count)}。`,
      `This cannot be undone. As things stand, it refunds ${money(unused.amount)} (${orders(unused.count)}) and cancels ${orders(unpaid.count)}.`)),
    reasonField(t('顾客会在订单中看到', 'Buyers see it on their orders')),
    field(t(`输入“${word}”以确认`, `Type “${word}” to confirm`), input('word', { required: true, autocapitalize: 'none' })),
  ];
  ask({ title: t(`确定${verb}？`, `${verb} for good?`), body, yes: verb, danger: true }, async (values, origin) => {
    if (values.word.normalize('NFKC').replace(/["“”]/g, '').toLowerCase() !== word) throw new Refusal('invalid', t(`请输入“${word}”`, `Type “${word}”`), 'word');
    await start({ path, name, verb, reason: values.reason }, origin);
    await refresh(); // the rest of the page shows the shop too
  });
}

/**
 * @param {Plan} plan
 * @param {Ending} ending
 */
function progress({ base }, ending) {
  const { state, unused, unpaid, refunding, balances, atStart, startTime, reason } = ending;
  const left = unused.count + unpaid.count;
  // An undone redemption, or a purchase that was on its way, can add to what is left.
  const all = Math.max(left, atStart ? atStart.unused.count + atStart.unpaid.count : 0);
  /** @type {(view: string, label: string) => Child} */
  const link = (view, label) => h('a', { href: `#${base}/${view}` }, label);
  return [
    h('section', { class: 'card ending' },
      h('h2', {}, atStart ? t(`已处理 ${count(all - left)} / ${count(all)} 单`, `Orders dealt with: ${count(all - left)} of ${count(all)}`)
        : t('随店铺关闭而下架', 'Withdrawn as the shop closed'), ' ',
        state === 'done' ? badge('good', t('已完成', 'Done')) : badge('info', t('进行中', 'Working'))),
      h('progress', { max: all || 1, value: all ? all - left : Number(state === 'done'), 'aria-label': t('进度', 'Progress') }),
      state === 'working' && h('p', { class: 'muted' }, t('可以离开此页，处理会继续。', 'It carries on if you leave this page.')),
      facts(startTime && [t('开始时间', 'Started'), minute(startTime)], reason && [t('原因', 'Reason'), reason],
        atStart && [t('当时已付未用', 'Paid and unused then'), `${money(atStart.unused.amount)} · ${orders(atStart.unused.count)}`],
        atStart && [t('当时未支付', 'Unpaid then'), orders(atStart.unpaid.count)])),
    stats(figure(t('待退款', 'Still to refund'), unused), figure(t('待取消', 'Still to cancel'), unpaid),
      figure(t('退款中', 'On its way back'), refunding), balancesFigure(ending)),
    refunding.count > 0 && notice('info', [t('有些退款还没有退回，其中可能有需要人工退款的。', 'Some refunds have not gone back yet, and may need sending by hand. '),
      link('refunds', t('查看待退款', 'See the refunds owed'))]),
    !!balances?.count && notice('warn', [t('顾客的余额需要你自行退还。', 'Buyers’ balances are yours to pay back. '), link('balances', t('查看余额', 'See the balances'))]),
  ];
}
