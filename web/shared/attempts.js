// Whatever moves money or stock is an action, and each press of its button is an attempt. An attempt is sent again
// only while its person waits for it. After that the page only asks what became of it, and outcomes.js shows that.
import { asRefusal, quickTimeout, Refusal, request } from './api.js';
import { forget, store, stored, update } from './attempt-store.js';
import { confirm } from './dialog.js';
import { catchUp } from './follow.js';
import { identify } from './identity.js';
import { t } from './language.js';
import { userId } from './session.js';

/** @typedef {import('./attempt-store.js').Attempt} Attempt */
/** @typedef {import('./attempt-store.js').Outcome} Outcome */

/**
 * @template Input It is stored as JSON, and may be read by a later release. A key's shop is its `shopId`.
 * @typedef {object} Action
 * @property {string} name Stored with its attempts. If it has no `find`, this is also its name in POST /attempts/close.
 * @property {(input: Input) => {method?: 'PUT' | 'DELETE', path: string, query?: import('./api.js').Query, body?: object}} request It is a POST unless it says otherwise.
 * @property {(input: Input) => string} describe Names an attempt, as in "Top-up of ¥50.00 for 13800000001".
 *   Two attempts with one name are tries at the same thing.
 * @property {(input: Input) => string | number} subject What it acts on. A new attempt waits for the outcome of earlier ones on that subject.
 * @property {boolean | ((earlier: Input, next: Input) => boolean)} [addsUp]
 *   Whether doing it twice has twice the effect, so that the earlier outcome must be seen first.
 * @property {(input: Input) => Promise<Outcome>} [find] Reads the outcome off the server's state, for a route that takes no key.
 * @property {(input: Input, outcome: Outcome) => Child} [sequel] What else to say of an outcome that is learnt late.
 */

const resendFor = 30_000;
/** Longer than one try and its pause. It matters only if a tab dies without notice. */
const holdFor = 15_000;

/** @type {Map<string, Action<any>>} */
const actions = new Map();

/** The stored attempts, but for those of an action that only another release has. */
export const attempts = () => stored().filter((attempt) => actions.has(attempt.action));

/** @param {Attempt} attempt */
export const actionOf = (attempt) => /** @type {Action<any>} */ (actions.get(attempt.action));

/**
 * Whether a new attempt would come on top of an earlier one, and not just repeat it.
 * @param {Attempt} earlier
 * @param {unknown} input
 */
function addsTo(earlier, input) {
  const { addsUp } = actionOf(earlier);
  return typeof addsUp === 'function' ? addsUp(earlier.input, input) : addsUp;
}

/**
 * Without a key to close, only a refusal is a final no.
 * @param {Attempt} attempt
 */
export const mayStillArrive = (attempt) => attempt.outcome?.done === false && !attempt.outcome.why && actionOf(attempt).find;

/** The attempts that this tab is sending. */
const sending = new Set();
addEventListener('pagehide', () => {
  for (const attempt of sending) update(attempt, { heldUntil: 0 });
  sending.clear(); // a request that the reload cuts off must not renew the hold
});

/** @param {Attempt} attempt */
export const isBeingSent = ({ heldUntil }) => Date.now() < heldUntil && heldUntil <= Date.now() + holdFor;

/**
 * Declares an action, and returns the function that attempts it. That gives the reply's data or throws the refusal.
 * If the outcome stays unknown, or `origin` has left the page by then, it throws a refusal with the code "unsettled".
 * @template Input
 * @param {Action<Input>} action
 * @returns {(input: Input, origin: Element) => Promise<any>}
 */
export function defineAction(action) {
  actions.set(action.name, action);
  return async (input, origin) => {
    await identify();
    const worked = await settleEarlier(action, input);
    const unseen = worked.filter((other) => addsTo(other, input));
    if (unseen.length && origin.isConnected) await confirmBoth(unseen.map((other) => action.describe(other.input)), action.describe(input));
    // crypto.randomUUID is missing on plain-HTTP origins.
    const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
    const attempt = { key, user: userId(), action: action.name, input, heldUntil: Date.now() + holdFor };
    store(attempt);
    sending.add(attempt);
    let answer = await pursue(attempt, origin).finally(() => sending.delete(attempt));
    // What is in the way of this try may be the person's own earlier one.
    if (answer instanceof Refusal && answer.code === 'wrong_state') answer = worked.at(-1)?.outcome ?? answer;
    catchUp();
    const result = deliver(attempt, answer, origin);
    worked.forEach(forget);
    return result;
  };
}

/**
 * Gives an answer to whoever still waits for it, and otherwise leaves it stored.
 * @param {Attempt} attempt
 * @param {Outcome | Refusal | undefined} answer
 * @param {Element} origin
 */
function deliver(attempt, answer, origin) {
  if (!answer || !origin.isConnected) {
    update(attempt, { heldUntil: 0, outcome: answer instanceof Refusal ? { done: false, why: answer.message } : answer });
    throw new Refusal('unsettled', t('结果见页面顶部', 'The outcome is shown at the top of the page'));
  }
  forget(attempt);
  if (answer instanceof Refusal) throw answer;
  return answer.done && answer.result;
}

/**
 * Sends an attempt until it has an answer, its person has moved on, or the time is up.
 * @param {Attempt} attempt
 * @param {Element} origin
 * @returns {Promise<Outcome | Refusal | undefined>}
 */
async function pursue(attempt, origin) {
  if (!origin.isConnected) return new Refusal('declined', t('没有发出。', 'It was not sent.'));
  const giveUp = performance.now() + resendFor;
  const awaited = () => origin.isConnected && !document.hidden && userId() === attempt.user;
  let answer = await sendOnce(attempt);
  for (let pause = 400; !answer; pause = Math.min(2 * pause, 3000)) {
    update(attempt, { unanswered: true, heldUntil: sending.has(attempt) ? Date.now() + holdFor : 0 });
    // The jitter keeps a crowd from coming back all at once.
    await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
    if (!awaited() || performance.now() > giveUp) break;
    answer = await sendAgain(attempt, awaited).catch((error) => void asRefusal(error));
  }
  return answer;
}

/**
 * @param {Attempt} attempt
 * @returns {Promise<Outcome | Refusal | undefined>} Nothing if there was no clear answer.
 */
async function sendOnce(attempt) {
  const { method = 'POST', path, query, body } = actionOf(attempt).request(attempt.input);
  try {
    return { done: true, result: (await request(method, path, { query, body, key: attempt.key, timeout: quickTimeout })).data };
  } catch (error) {
    const refusal = asRefusal(error);
    return refusal.uncertain ? undefined : refusal;
  }
}

/**
 * @param {Attempt} attempt
 * @param {() => boolean} awaited
 */
async function sendAgain(attempt, awaited) {
  // With no key, a repeat could do again what the person has undone meanwhile.
  const found = await actionOf(attempt).find?.(attempt.input);
  if (found?.done) return found;
  const answer = awaited() ? await sendOnce(attempt) : undefined;
  if (!(answer instanceof Refusal)) return answer;
  // The refusal is of this try alone: an earlier one may have worked.
  const outcome = await inquire(attempt);
  return outcome.done ? outcome : answer;
}

/**
 * Learns an attempt's outcome without sending it. Closing its key makes a "no" final, also for a try that is still on its way.
 * @param {Attempt} attempt
 * @returns {Promise<Outcome>}
 */
export async function inquire(attempt) {
  const { name, find } = actionOf(attempt);
  if (find) return find(attempt.input);
  const body = { action: name, shopId: attempt.input.shopId };
  return (await request('POST', 'attempts/close', { body, key: attempt.key, timeout: quickTimeout })).data;
}

/**
 * Learns the outcomes of the earlier attempts on a subject, and returns those that went through.
 * One that failed stays on show, unless the new attempt is another try at the same thing.
 * @template Input
 * @param {Action<Input>} action
 * @param {Input} input
 */
async function settleEarlier({ name, subject, describe }, input) {
  const earlier = attempts().filter((other) => other.action === name && subject(other.input) === subject(input));
  for (const other of earlier) {
    if (mayStillArrive(other) && addsTo(other, input)) other.outcome = undefined; // it may have arrived since the page last asked
    other.outcome ??= await inquire(other).catch((error) => {
      if (!asRefusal(error).uncertain) throw error;
      throw new Refusal('not_sent', t(`上一次操作（${describe(other.input)}）还没有结果，所以这次没有发出。请检查网络后再试。`,
        `Nothing was sent, since the last try (${describe(other.input)}) has no answer yet. Check the connection and try again.`));
    });
    if (!other.outcome.done && describe(other.input) === describe(input)) forget(other);
    else update(other, { outcome: other.outcome });
  }
  return earlier.filter((other) => other.outcome?.done);
}

/**
 * @param {string[]} done
 * @param {string} next
 */
const confirmBoth = (done, next) => confirm({
  title: t('上一次已经成功', 'The first one went through'),
  body: t(`已完成：${done.join('；')}。还要再做一次（${next}）吗？`, `Done already: ${done.join('; ')}. Do you want a second one (${next}) as well?`),
  yes: t('再做一次', 'Do both'),
});
