// Joining and leaving a waiting list or a draw.
import { asRefusal, get, needLogin, quickTimeout } from '../shared/api.js';
import { defineAction } from '../shared/attempts.js';
import { ask } from '../shared/dialog.js';
import { h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { toast } from '../shared/ui.js';
import { isDraw } from '../shared/voucher.js';
import { noteEntry } from './entry-notes.js';

/**
 * The buyer's place in a sale's line, if they have one.
 * @param {number | string} id
 * @param {import('../shared/api.js').Options} options
 * @returns {Promise<LinePlace | undefined>}
 */
export const readPlace = (id, options) => get(`voucher/${id}/line`, {}, options).catch(ifNone);

/**
 * Takes the refusals that mean "there is no such thing" for nothing.
 * @param {unknown} error
 */
export function ifNone(error) {
  if (!['not_found', 'invalid'].includes(asRefusal(error).code)) throw error;
  return undefined;
}

/** @param {LinePlace | undefined} place */
const outcomeOf = (place) => [place?.state, place?.orderId].join();

/**
 * @typedef {object} Joining
 * @property {number} id
 * @property {string} title
 * @property {boolean} draw
 * @property {string} [after] The order that the buyer has won, if they want a further unit.
 * @property {string} before How their last turn had ended at the press, which tells a new place from that one.
 */

const join = defineAction({
  name: 'join',
  request: (/** @type {Joining} */ { id, after }) => ({ method: 'PUT', path: `voucher/${id}/line`, query: { after } }),
  describe: ({ title, draw }) => (draw ? t(`报名“${title}”的抽签`, `Entering the draw for “${title}”`) : t(`候补“${title}”`, `Joining the waiting list for “${title}”`)),
  subject: ({ id }) => id,
  find: async ({ id, before }) => {
    const place = await readPlace(id, { timeout: quickTimeout });
    return place && outcomeOf(place) !== before ? { done: true, result: place } : { done: false };
  },
  sequel: ({ id }, outcome) => outcome.done && h('a', { href: `#/voucher/${id}` }, t('查看', 'See your place')),
});

const tooLate = t('已经轮到你了，订单已生成。不想要的话，请取消订单。', 'Your turn had already come, and you have an order. If you do not want it, cancel that.');

const leave = defineAction({
  name: 'leave',
  request: (/** @type {{id: number, title?: string}} */ { id }) => ({ method: 'DELETE', path: `voucher/${id}/line` }),
  describe: ({ title }) => (title ? t(`退出“${title}”的排队`, `Leaving the line for “${title}”`) : t('退出排队', 'Leaving the line')),
  subject: ({ id }) => id,
  find: async ({ id }) => {
    const state = (await readPlace(id, { timeout: quickTimeout }))?.state;
    return state === 'won' ? { done: false, why: tooLate } : { done: !state || state === 'lost' };
  },
  sequel: (_, outcome) => outcome.done && outcome.result && tooLate,
});

/**
 * @param {Voucher} voucher
 * @param {import('./line.js').Line} line As the screen shows it.
 * @param {Element} origin
 */
export async function joinLine(voucher, { place, draw }, origin) {
  needLogin();
  const { id, title } = voucher;
  if (draw) noteEntry(id, { commitment: draw.commitment }); // before it is sent, since the reply may never come
  /** @type {LinePlace} */
  const { ticket } = await join({ id, title, draw: isDraw(voucher), after: place?.orderId, before: outcomeOf(place) }, origin);
  if (draw) noteEntry(id, { commitment: draw.commitment, ticket });
  toast(draw ? t('报名成功', 'You have entered') : t('已加入候补', 'You are in line'));
}

/**
 * @param {{id: number, title?: string}} sale A paused one may not have told its title.
 * @param {LinePlace} place
 */
export function askToLeave({ id, title }, { state, ticket }) {
  const question = state === 'entered' ? {
    title: t('退出抽签？', 'Withdraw from the draw?'), yes: t('退出抽签', 'Withdraw'),
    body: t('你的签号将作废。截止前可以重新报名。', 'Your ticket is dropped. You can enter again until entries close.'),
  } : {
    title: t('退出候补？', 'Leave the line?'), yes: t('退出候补', 'Leave the line'),
    body: ticket ? t('报名已截止，退出后不能再加入。', 'Entries have closed, so you cannot come back.')
      : t('你的位置不会保留，再加入要从队尾排起。', 'You lose your place. If you join again, you start at the back.'),
  };
  ask({ ...question, danger: true }, async (_, origin) => {
    const won = await leave({ id, title }, origin);
    if (won) return toast(tooLate, 'bad');
    if (state === 'entered') noteEntry(id, {});
    return toast(t('已退出', 'You have left'));
  });
}
