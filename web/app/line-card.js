// Where a buyer stands in a sale's line.
import { countdown, until } from '../shared/clock.js';
import { h } from '../shared/dom.js';
import { count, minute, money, second } from '../shared/format.js';
import { t } from '../shared/language.js';
import { textsWinners } from '../shared/meta.js';
import { isLive, payDeadline } from '../shared/order.js';
import { button, notice } from '../shared/ui.js';
import { listed, phaseOf } from '../shared/voucher.js';
import { askToLeave } from './line-actions.js';

/**
 * @typedef {object} Standing
 * @property {number} id The sale's.
 * @property {Voucher} [voucher] Nothing if it is paused.
 * @property {import('./line.js').Line} line
 * @property {Order} [won] The order that the line has given, once that is read.
 */

/**
 * The time that is left to pay for an order that was won.
 * @param {Order | undefined} order
 */
export function timeToPay(order) {
  const deadline = order && payDeadline(order);
  return deadline && countdown(until(deadline));
}

/** @param {Standing} standing */
export function lineCard(standing) {
  const { place } = standing.line;
  if (!place) return null;
  const [tone, title, ...parts] = ({ entered, waiting, won: winning, lost })[place.state](standing, place);
  return h('section', { class: `card my-place ${tone}`, 'data-key': 'my place' },
    h('h2', { 'aria-live': 'polite' }, title),
    place.ticket && h('p', {}, t('你的签号：', 'Your ticket: '), h('strong', { class: 'ticket' }, place.ticket)),
    parts);
}

/** @typedef {(standing: Standing, place: LinePlace) => [tone: Tone, title: string, ...parts: Child[]]} Telling */

/** @param {string} text */
const say = (text) => h('p', { class: 'muted' }, text);

const howTold = () => (textsWinners() ? t('届时会短信通知你。', 'We will tell you by SMS.')
  : t('不会有短信通知，请留意本页或“订单”。', 'No SMS is sent, so keep an eye on this page or your orders.'));

/** @param {Standing} standing */
const isPaused = ({ voucher }) => !voucher || voucher.status !== listed;

/** @type {(standing: Standing, place: LinePlace, label: string) => Child} */
const leaving = ({ id, voucher }, place, label) => h('div', { class: 'actions between' },
  button(label, () => askToLeave({ id, title: voucher?.title }, place), 'danger'), h('a', { href: '#/lines' }, t('我的候补与抽签', 'My lines and draws')));

/** @type {Telling} */
function entered(standing, place) {
  const { voucher } = standing;
  if (voucher && phaseOf(voucher) === 'ended') return ['info', t('正在开奖…', 'The lot is being drawn…'), say(t('结果很快会显示在这里。', 'Your result will show here in a moment.'))];
  const when = voucher?.endTime ? t(`${minute(voucher.endTime)} 开奖。`, `The draw is at ${minute(voucher.endTime)}. `) : '';
  return ['info', t('你已报名', 'You are in the draw'),
    isPaused(standing) && notice('warn', t('商家暂停了销售。你的报名仍然有效，开奖照常进行，恢复后才会发券。',
      'The shop has paused this sale. Your entry stands and the draw is made on time, but no units are given out until it resumes.')),
    say(when + t('中签后会为你生成订单，', 'If you win, an order is placed for you. ') + howTold()),
    leaving(standing, place, t('退出抽签', 'Withdraw'))];
}

/** @type {Telling} */
function waiting(standing, place) {
  const position = count(place.position ?? 0);
  return ['info', t(`你排在第 ${position} 位`, `You are no. ${position} in line`),
    isPaused(standing) && notice('warn', t('商家暂停了销售。队伍暂停，你的位置会保留。', 'The shop has paused this sale. The line waits, and you keep your place.')),
    say((place.ticket ? t('已开奖，暂时还没有轮到你。退回的券按抽出的顺序递补。', 'The draw has given you no unit so far. Those that come back go out in drawn order. ') : t('有券退回或补货时，按顺序递补。', 'Units that come back or are added go to the front. '))
      + t('轮到你时会为你生成订单，', 'When your turn comes, an order is placed for you. ') + howTold()),
    leaving(standing, place, t('退出候补', 'Leave the line'))];
}

/** @type {Telling} */
function winning({ won, line }, { orderId }) {
  const title = line.draw ? t('你中签了', 'You won the draw') : t('轮到你了', 'Your turn has come');
  /** @type {(label: string, style: string) => Child} */
  const link = (label, style) => h('a', { class: `button ${style}`, href: `#/orders/${orderId}` }, label);
  if (won && !isLive(won)) {
    return ['plain', t('你得到的订单已关闭', 'The order that you were given is closed'),
      say(t('它已取消、超时或退款。', 'It was cancelled, not paid in time, or refunded.')), link(t('查看订单', 'See the order'), '')];
  }
  const deadline = won && payDeadline(won);
  if (!deadline) return ['good', title, link(t('查看订单', 'See the order'), won ? '' : 'primary')];
  return ['good', title,
    h('p', { class: 'notice warn', role: 'timer' },
      t(`请在 ${second(deadline)} 前支付（还剩 ${timeToPay(won)}），否则让给下一位。`, `Pay by ${second(deadline)} (${timeToPay(won)} left), or it goes to the next in line.`)),
    link(t(`去支付 ${money(won.payValue)}`, `Pay ${money(won.payValue)} now`), 'primary')];
}

/** @type {Telling} */
function lost({ voucher, line: { draw } }) {
  const over = draw ? until(draw.lineUntil) <= 0 : voucher && (!voucher.waitlist || phaseOf(voucher) === 'ended');
  return ['plain', t('这次没有轮到你', 'No unit came to you'), say(over ? t('候补已经结束。', 'The line is over.')
    : t('队伍已结束，或轮到你时你已达到限购或取消次数的上限。', 'The line ended, or by your turn you had reached the limit on units or on cancelled orders.'))];
}
