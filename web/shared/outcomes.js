import { asRefusal } from './api.js';
import { forget, update } from './attempt-store.js';
import { actionOf, attempts, inquire, isBeingSent, mayStillArrive } from './attempts.js';
import { every, h } from './dom.js';
import { catchUp } from './follow.js';
import { t } from './language.js';
import { patch } from './patch.js';
import { button } from './ui.js';

/** @typedef {import('./attempt-store.js').Attempt} Attempt */

const askEvery = 2000;

/** Above every view: the attempts that have no answer yet, and the answers that came after their person had moved on. */
export const outcomes = h('div', { class: 'outcomes', 'aria-live': 'polite' });

/** The keys that are being asked about. */
const asking = new Set();

/** Starts showing the stored attempts, and finding out what became of those that nobody sends any more. */
export function watchAttempts() {
  for (const event of ['attemptschange', 'storage', 'online']) addEventListener(event, showAttempts);
  every(outcomes, askEvery, () => {
    showAttempts();
    attempts().filter(mayStillArrive).forEach(settle);
  });
}

export function showAttempts() {
  const all = attempts();
  patch(outcomes, all.map((attempt) => (attempt.outcome || attempt.unanswered || !isBeingSent(attempt)) && line(attempt)));
  all.filter((attempt) => !attempt.outcome && !isBeingSent(attempt)).forEach(settle);
}

/** @param {Attempt} attempt */
async function settle(attempt) {
  if (asking.has(attempt.key)) return;
  asking.add(attempt.key);
  try {
    const outcome = await inquire(attempt);
    update(attempt, { outcome });
    if (outcome.done) catchUp();
  } catch (error) {
    // Someone who has lost their role can never find out.
    if (['forbidden', 'not_found'].includes(asRefusal(error).code)) forget(attempt);
  } finally {
    asking.delete(attempt.key);
  }
}

/** @param {Attempt} attempt */
function line(attempt) {
  const { key, input, outcome } = attempt;
  const { describe, sequel } = actionOf(attempt);
  const [tone, verdict] = !outcome ? ['warn', t('还没有结果，正在确认…', 'No answer yet. Checking…')]
    : outcome.done ? ['good', t('已成功。', 'It went through.')] : ['bad', t('没有成功。', 'It did not go through.')];
  return h('div', { class: `notice ${tone}`, 'data-key': key },
    h('p', {}, h('strong', {}, verdict), ' ', describe(input), h('br'), outcome && [!outcome.done && outcome.why, ' ', sequel?.(input, outcome)]),
    outcome ? button(t('知道了', 'OK'), () => forget(attempt)) : h('span', { class: 'spinner' }));
}
