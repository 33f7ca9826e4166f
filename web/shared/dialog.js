import { asRefusal, Refusal } from './api.js';
import { h } from './dom.js';
import { form, submit } from './form.js';
import { t } from './language.js';

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child} body Text, and any fields.
 * @property {string} yes
 * @property {boolean} [danger]
 */

/**
 * Asks before doing something. The dialog stays open to show a refusal.
 * @param {Question} question
 * @param {(values: Values, origin: Element) => unknown} act
 * @param {() => void} [onClose]
 */
export function ask({ title, body, yes, danger }, act, onClose) {
  const dialog = h('dialog', { 'aria-label': title });
  dialog.addEventListener('close', () => {
    if (dialog.returnValue === 'aside') return;
    dialog.remove();
    onClose?.();
  });
  /** @type {(values: Values, origin: Element) => Promise<void>} */
  const onSubmit = async (values, origin) => {
    try {
      await act(values, origin);
    } catch (error) {
      if (!['unsettled', 'declined'].includes(asRefusal(error).code)) throw error;
    }
    dialog.close();
  };
  dialog.append(h('h2', {}, title), form(onSubmit,
    typeof body === 'string' ? h('p', {}, body) : body,
    h('div', { class: 'actions end' },
      h('button', { type: 'button', onclick: () => dialog.close() }, t('返回', 'Go back')),
      submit(yes, danger ? 'primary danger' : 'primary'))));
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Waits for a yes. "Go back" throws a refusal that forms and buttons do not show, and so ends the caller's job.
 * @param {Question} question
 * @returns {Promise<void>}
 */
export const confirm = (question) => new Promise((resolve, reject) => {
  ask(question, () => resolve(), () => reject(new Refusal('declined', '')));
});

/** Puts the open dialogs away, with what is typed in them, and returns the function that brings them back. */
export function setDialogsAside() {
  const open = [...document.querySelectorAll('dialog')].filter((dialog) => dialog.open);
  for (const dialog of open) dialog.close('aside');
  return () => {
    for (const dialog of open) {
      dialog.returnValue = '';
      dialog.showModal();
    }
  };
}

export function discardDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.remove();
}
