import { h } from './dom.js';
import { form, submit } from './form.js';
import { t } from './language.js';

/**
 * Asks before doing something. The dialog stays open to show a refusal.
 * @param {object} question
 * @param {string} question.title
 * @param {Child} question.body Text, and any fields.
 * @param {string} question.yes
 * @param {boolean} [question.danger]
 * @param {(values: Values) => unknown} act
 */
export function ask({ title, body, yes, danger }, act) {
  const dialog = h('dialog', { 'aria-label': title });
  dialog.addEventListener('close', () => dialog.remove());
  const onSubmit = async (/** @type {Values} */ values) => {
    await act(values);
    dialog.close();
  };
  dialog.append(h('h2', {}, title), form(onSubmit,
    typeof body === 'string' ? h('p', {}, body) : body,
    h('div', { class: 'actions end' },
      h('button', { type: 'button', onclick: () => dialog.close() }, t('返回', 'Go back')),
      submit(yes, danger ? 'primary danger' : 'primary'))));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
