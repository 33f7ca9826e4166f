// A sale's waiting list or draw, as its page reads it, and the button that joins it.
import { get } from '../shared/api.js';
import { t } from '../shared/language.js';
import { token } from '../shared/session.js';
import { button } from '../shared/ui.js';
import { hasLine, isDraw, phaseOf } from '../shared/voucher.js';
import { keepNoteUp } from './entry-notes.js';
import { ifNone, joinLine, readPlace } from './line-actions.js';

/** @typedef {{place?: LinePlace, draw?: Draw}} Line */

/**
 * A crowd leaves this page open, so a mere poll reads only what can change with no press of the buyer's.
 * @param {number} id
 * @param {Voucher | undefined} voucher Nothing if it is paused, which its line outlasts.
 * @param {Line | undefined} shown
 * @param {{prompted: boolean, joined: boolean}} how `joined` says that the buyer has a place, though the waiting list may have been turned off since.
 * @returns {Promise<Line>}
 */
export async function loadLine(id, voucher, shown, { prompted, joined }) {
  if (voucher && !hasLine(voucher) && !joined && !shown?.place) return {};
  const afresh = prompted || !shown;
  const mayBeDrawn = !voucher || ['ended', 'paused', 'withdrawn'].includes(phaseOf(voucher));
  const moves = shown?.place?.state === 'waiting' || (shown?.place?.state === 'entered' && mayBeDrawn);
  // The place is read first, so that one which the draw has given never shows beside a draw that is still to come.
  const place = token() && (afresh || moves) ? await readOwnPlace(id) : shown?.place;
  const awaited = shown?.draw && !shown.draw.seed && mayBeDrawn;
  const draw = (voucher ? isDraw(voucher) && (afresh || !shown.draw) : afresh) || awaited ? await get(`voucher/${id}/draw`).catch(ifNone) : shown?.draw;
  keepNoteUp(id, draw, place);
  // The voucher is polled anyway, and counts the entries while they come in.
  return { place, draw: draw && !draw.seed && voucher && !mayBeDrawn ? { ...draw, entries: voucher.waiting ?? 0 } : draw };
}

/**
 * A login that has expired leaves the page open to look at.
 * @param {number} id
 */
const readOwnPlace = (id) => readPlace(id, { login: token() }).catch((error) => {
  if (token()) throw error;
  return undefined;
});

/** @param {LinePlace | undefined} place */
export const isInLine = (place) => place?.state === 'entered' || place?.state === 'waiting';

/**
 * @param {Voucher} voucher
 * @param {Line} line
 */
export function joinButton(voucher, line) {
  // The buyer waits for as long as they stay with the page, whatever becomes of this button.
  const press = (/** @type {Element} */ origin) => joinLine(voucher, line, origin.closest('.offers') ?? origin);
  return button(isDraw(voucher) ? t('报名抽签', 'Enter the draw') : t('加入候补', 'Join the line'), press, 'primary');
}
