import { h } from '../../shared/dom.js';
import { icon } from '../../shared/icon.js';
import { reveal } from '../../shared/taps.js';

/**
 * Fields that stay out of sight until they are wanted. It unfolds by itself when the form finds fault with one of them.
 * @param {{title: string, note?: string, open?: boolean}} head
 * @param {...Child} fields
 */
export function fold({ title, note, open }, ...fields) {
  const element = h('details', { class: 'fold', open },
    h('summary', {}, icon('next'), h('strong', {}, title), note && h('span', { class: 'muted' }, note)),
    h('div', { class: 'stack' }, fields));
  new MutationObserver(() => {
    const faulty = /** @type {HTMLElement | null} */ (element.querySelector('[aria-invalid=true]'));
    if (!faulty || element.open) return;
    element.open = true;
    faulty.focus({ preventScroll: true });
    reveal(faulty.parentElement ?? faulty);
  }).observe(element, { subtree: true, attributeFilter: ['aria-invalid'] });
  return element;
}

/**
 * Shows fields only while a choice calls for them. Hidden ones are disabled, so that the form neither checks nor sends them.
 * @param {HTMLSelectElement} choice
 * @param {(value: string) => unknown} wanted
 * @param {HTMLFieldSetElement} fields
 */
export function shownWhen(choice, wanted, fields) {
  const show = () => { fields.hidden = fields.disabled = !wanted(choice.value); };
  choice.addEventListener('input', show);
  show();
  return fields;
}
