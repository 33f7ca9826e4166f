// Ways to be told that a sale is about to open.
import { asRefusal, get, needLogin, queryString, root, send } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { catchUp } from '../shared/follow.js';
import { minute } from '../shared/format.js';
import { icon } from '../shared/icon.js';
import { language, t } from '../shared/language.js';
import { textsReminders } from '../shared/meta.js';
import { token } from '../shared/session.js';
import { button, card, notice } from '../shared/ui.js';
import { phaseOf } from '../shared/voucher.js';

/**
 * If it cannot be read, the page offers to set it, which is harmless to repeat.
 * @param {Voucher} voucher
 * @returns {Promise<Reminder | undefined>}
 */
export const loadReminder = async (voucher) => (token() && textsReminders() && phaseOf(voucher) === 'upcoming'
  ? get(`voucher/${voucher.id}/reminder`, {}, { login: token() }).catch((error) => void asRefusal(error)) : undefined);

/**
 * @param {Voucher} voucher
 * @param {Reminder | undefined} reminder
 */
export function reminderCard(voucher, reminder) {
  if (phaseOf(voucher) !== 'upcoming') return null;
  /** @type {(label: string, method: 'PUT' | 'DELETE') => Child} */
  const change = (label, method) => button(label, async () => {
    needLogin();
    await send(method, `voucher/${voucher.id}/reminder`).finally(catchUp);
  });
  const calendar = new URL(`voucher/${voucher.id}/calendar${queryString({ lang: language.slice(0, 2) })}`, root).href;
  return card(t('开始前提醒我', 'Get a reminder'),
    reminder ? notice('good', reminder.sent ? t('提醒短信已发出。', 'The SMS has been sent.')
      : t(`将在 ${minute(reminder.remindTime)} 短信提醒你。`, `You will get an SMS at ${minute(reminder.remindTime)}.`))
      : h('p', { class: 'muted' }, t('在开始前五分钟提醒。', 'It comes five minutes before the sale opens.')),
    h('div', { class: 'actions' },
      textsReminders() && !reminder?.sent && (reminder ? change(t('取消短信提醒', 'Cancel the SMS'), 'DELETE') : change(t('短信提醒', 'Remind me by SMS'), 'PUT')),
      h('a', { class: 'button', href: calendar }, icon('download'), t('加入日历', 'Add to calendar'))));
}
