import { asRefusal } from './api.js';
import { t } from './language.js';
import { readMeta } from './meta.js';

const staleAfter = 60_000;
const maxReadings = 5;
/** In milliseconds. A reading that is this exact ends the series. */
const exactEnough = 50;

/** What to add to the device's clock, and by how much that may be off: half the round trip of its reading. */
let [skew, margin] = [0, Infinity];
let syncedAt = -Infinity;

/** The business zone's name, and its offset as in "+08:00". */
export const zone = { name: '', offset: 'Z' };

// Monotonic time stands still while a device sleeps, and the device's own clock may be set; a gap between them shows either.
let gap = 0;
const currentGap = () => Date.now() - performance.now();

/** Learns the server's clock and zone, unless they are fresh. The device's own never matter. It waits for one reading only. */
export async function syncClock() {
  if (Math.abs(currentGap() - gap) > exactEnough) margin = Infinity;
  else if (performance.now() - syncedAt < staleAfter) return;
  await readClock();
  refine().catch(asRefusal);
}

/** For pages that stay open, and devices that sleep. */
export function keepClockInSync() {
  const check = () => document.hidden || syncClock().catch(asRefusal);
  document.addEventListener('visibilitychange', check);
  setInterval(check, staleAfter / 6);
}

async function refine() {
  for (let readings = 1; readings < maxReadings && margin > exactEnough; readings++) await readClock();
}

async function readClock() {
  const asked = performance.now();
  const meta = await readMeta();
  syncedAt = performance.now();
  gap = currentGap();
  const half = (syncedAt - asked) / 2;
  const read = Date.parse(meta.time) + half - Date.now();
  // The quickest reading counts, unless a later one shows that the clocks have drifted since.
  if (half <= margin || Math.abs(read - skew) > half + margin) [skew, margin] = [read, half];
  zone.name = meta.timezone;
  zone.offset = /[+-]\d\d:\d\d$/.exec(meta.time)?.[0] ?? 'Z';
}

/** The server's time in milliseconds. */
export const now = () => Date.now() + skew;

/** @param {string} time */
export const until = (time) => Date.parse(time) - now();

/**
 * The business zone's wall clock at an instant, as a datetime-local input writes it.
 * @param {number} instant
 */
export function wallClock(instant) {
  const offset = -Date.parse(`1970-01-01T00:00:00${zone.offset}`);
  return new Date(instant + offset).toISOString().slice(0, 16);
}

/** @param {number} days */
export const daysAgo = (days) => wallClock(now() - days * 86_400_000).slice(0, 10);

/**
 * Writes a wait as "2d 03:04:05".
 * @param {number} ms
 */
export function countdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return days ? t(`${days}天 ${clock}`, `${days}d ${clock}`) : clock;
}

/**
 * Says "today" or "tomorrow", if a time is on one of them.
 * @param {string} time
 * @returns {string | undefined}
 */
export const nearDay = (time) => ({ [daysAgo(0)]: t('今天', 'today'), [daysAgo(-1)]: t('明天', 'tomorrow') })[time.slice(0, 10)];
