// What this browser saw when its buyer entered a draw. The server could change its own word later, but not this.
import { userId } from '../shared/session.js';
import { recall, remember } from '../shared/storage.js';

/** @typedef {{commitment?: string, ticket?: string}} Note */

/** @param {number} voucherId */
const keyOf = (voucherId) => `entry.${userId()}.${voucherId}`;

/**
 * @param {number} voucherId
 * @returns {Note}
 */
export function notedEntry(voucherId) {
  const [commitment, ticket] = recall(keyOf(voucherId)).split(' ');
  return { commitment: commitment || undefined, ticket: ticket || undefined };
}

/**
 * @param {number} voucherId
 * @param {Note} note
 */
export const noteEntry = (voucherId, { commitment, ticket }) => remember(keyOf(voucherId), [commitment, ticket].join(' '));

/**
 * Until the draw, follows an entry that was made or withdrawn elsewhere, or with its reply lost. A commitment that is noted already stands.
 * @param {number} voucherId
 * @param {Draw | undefined} draw
 * @param {LinePlace | undefined} place
 */
export function keepNoteUp(voucherId, draw, place) {
  if (!draw || draw.seed) return;
  const { commitment = draw.commitment, ticket } = notedEntry(voucherId);
  if (place?.state === 'entered') noteEntry(voucherId, { commitment, ticket: place.ticket });
  else if (!place && ticket) noteEntry(voucherId, {});
}
