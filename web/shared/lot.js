// Checks a draw's lot from what the server publishes:
//   commitment = SHA-256(seed)
//   digest     = SHA-256(the tickets, sorted, joined by "\n")
//   order      = ascending HMAC-SHA256(key: seed, message: digest + ":" + ticket)
// A list may have two million tickets, and the pages' policy allows no worker, so the work is done in slices.

/** @typedef {'commitment' | 'list' | 'order' | 'digest'} Fault */
/** @typedef {{fault: Fault} | {fault?: undefined, ranks: Map<string, number>}} Verdict The first drawn has rank 1. */

const ticketLine = /^[!-~]{16}\n$/;
const lineLength = 17;
const ticketsPerSlice = 1000;
/** Milliseconds of work, after which the page gets a turn. */
const longestRun = 30;

const encoder = new TextEncoder();

/** Browsers offer their hashes only to pages that came by HTTPS or from this machine. */
export const canCheck = () => !!crypto.subtle;

/** @param {BufferSource} bytes */
const sha256 = async (bytes) => [...new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))].map((byte) => byte.toString(16).padStart(2, '0')).join('');

/**
 * @param {Draw} draw One that has been made.
 * @param {string} list The tickets in drawn order, as the server gives them.
 * @param {string[]} wanted Tickets whose ranks to note.
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Verdict>}
 */
export async function checkLot({ commitment, entries, seed = '', digest = '' }, list, wanted, onProgress) {
  if (!seed || await sha256(encoder.encode(seed)) !== commitment) return { fault: 'commitment' };
  if (list.length !== entries * lineLength) return { fault: 'list' };
  const key = await crypto.subtle.importKey('raw', encoder.encode(seed), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const lotOf = async (/** @type {string} */ ticket) => new Uint8Array(await crypto.subtle.sign('HMAC', key, encoder.encode(`${digest}:${ticket}`)));
  const [rest, piles, ranks] = [pacer(), new Map(), new Map()];
  /** @type {Uint8Array | undefined} */
  let previous;
  for (let first = 0; first < entries; first += ticketsPerSlice) {
    const lines = Array.from({ length: Math.min(ticketsPerSlice, entries - first) }, (_, i) => list.slice((first + i) * lineLength, (first + i + 1) * lineLength));
    if (!lines.every((line) => ticketLine.test(line))) return { fault: 'list' };
    const tickets = lines.map((line) => line.slice(0, -1));
    for (const [i, lot] of (await Promise.all(tickets.map(lotOf))).entries()) {
      if (previous && !isBefore(previous, lot)) return { fault: 'order' }; // a ticket that is there twice fails this too
      previous = lot;
      if (wanted.includes(tickets[i])) ranks.set(tickets[i], first + i + 1);
      const start = tickets[i].slice(0, 2);
      if (!piles.get(start)?.push(tickets[i])) piles.set(start, [tickets[i]]);
    }
    onProgress(first / entries);
    await rest();
  }
  return await digestOf(piles, entries, rest) === digest ? { ranks } : { fault: 'digest' };
}

/**
 * @param {Uint8Array} a
 * @param {Uint8Array} b
 */
function isBefore(a, b) {
  const at = a.findIndex((byte, i) => byte !== b[i]);
  return at >= 0 && a[at] < b[at];
}

/**
 * @param {Map<string, string[]>} piles The tickets by their first two characters. One sort of them all would stop the page for seconds.
 * @param {number} entries
 * @param {() => Promise<void>} rest
 */
async function digestOf(piles, entries, rest) {
  const sorted = new Uint8Array(entries * lineLength);
  let filled = 0;
  for (const start of [...piles.keys()].sort()) {
    filled += encoder.encodeInto(`${piles.get(start)?.sort().join('\n')}\n`, sorted.subarray(filled)).written;
    await rest();
  }
  return sha256(sorted.subarray(0, -1));
}

function pacer() {
  let since = performance.now();
  return async () => {
    // A hidden page has nobody to keep waiting, and its timers are slowed to one a second.
    if (document.hidden || performance.now() - since < longestRun) return;
    await new Promise((resolve) => setTimeout(resolve));
    since = performance.now();
  };
}
