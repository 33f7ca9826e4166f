import { asRefusal, Refusal } from './api.js';
import { fill, h } from './dom.js';
import { parseDecimal } from './format.js';
import { t } from './language.js';
import { reveal } from './taps.js';
import { notice, whileLocked } from './ui.js';

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

const maxFen = 10_000_000_000;
let fields = 0;

/**
 * A labelled control, with a place beside it for its error.
 * @param {string} label
 * @param {Control} control Its name is that of the API's field, which is how a refusal finds it.
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  const id = control.id = `field-${++fields}`;
  control.setAttribute('aria-describedby', `${id}-error ${id}-hint`);
  return h('div', { class: 'field' },
    h('label', { for: id, class: control.required && 'required' }, label), control,
    h('p', { id: `${id}-error`, class: 'error' }), h('p', { id: `${id}-hint`, class: 'hint' }, hint));
}

/**
 * @param {string} name
 * @param {Attributes} [attributes]
 */
export const input = (name, attributes) => h('input', { name, autocomplete: 'off', ...attributes });

/**
 * @param {string} name
 * @param {[string | number, string][]} options
 * @param {string | number} [chosen]
 */
export const select = (name, options, chosen) => h('select', { name },
  options.map(([value, text]) => h('option', { value, selected: String(value) === String(chosen) }, text)));

/** @param {...Child} children */
export const row = (...children) => h('div', { class: 'row' }, children);

/**
 * @param {Child} label
 * @param {string} [style]
 */
export const submit = (label, style = 'primary') => h('button', { type: 'submit', class: style }, label);

/**
 * A form that is locked while it is sent, and shows a refusal beside the field that it names.
 * @param {(values: Values, origin: Element) => unknown} onSubmit It is given the form too.
 * @param {...Child} children
 */
export function form(onSubmit, ...children) {
  const problem = h('div', { class: 'problem' });
  const element = h('form', { novalidate: true }, problem, children);
  const trySubmit = async () => {
    fill(problem);
    if (!checkFilledIn(element)) return;
    try {
      await onSubmit(valuesOf(element), element);
    } catch (error) {
      const refusal = asRefusal(error);
      if (refusal.toldElsewhere || showBesideField(element, refusal)) return;
      fill(problem, notice('bad', refusal.message));
      reveal(problem);
    }
  };
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    whileLocked(element.querySelector('[type=submit]') ?? element, trySubmit);
  });
  element.addEventListener('input', ({ target }) => controls(element).forEach((control) => control === target && setError(control, '')));
  return element;
}

/**
 * @param {HTMLFormElement} element
 * @returns {Control[]}
 */
const controls = (element) => /** @type {Control[]} */ ([...element.querySelectorAll('.field > [name]:enabled')]);

/**
 * @param {HTMLFormElement} element
 * @returns {Values}
 */
export const valuesOf = (element) => Object.fromEntries(controls(element)
  .map((control) => [control.name, control.type === 'password' ? control.value : control.value.trim()]));

/**
 * @param {Control} control
 * @param {string} message
 */
function setError(control, message) {
  control.setAttribute('aria-invalid', String(message !== ''));
  const place = control.parentElement?.querySelector('.error');
  if (place) fill(place, message);
}

/** @param {Control} control */
function pointAt(control) {
  control.focus({ preventScroll: true });
  reveal(control.parentElement ?? control);
}

/** @param {HTMLFormElement} element */
function checkFilledIn(element) {
  const faulty = controls(element).filter((control) => {
    const message = control.validity.badInput ? t('请填写完整', 'This is incomplete')
      : control.required && !control.value.trim() ? t('请填写此项', 'This is required') : '';
    setError(control, message);
    return message;
  });
  if (faulty.length) pointAt(faulty[0]);
  return faulty.length === 0;
}

/**
 * Shows a refusal beside the field that it names, and reports whether the form has that field.
 * @param {HTMLFormElement} element
 * @param {Refusal} refusal
 */
export function showBesideField(element, { field: name, message }) {
  const all = controls(element);
  const control = all.find((c) => c.name === name);
  if (!control) return false;
  // The server says "endTime must be after beginTime"; people know those fields by their labels.
  const label = (/** @type {string} */ word) => all.find((c) => c.name === word)?.previousSibling?.textContent ?? word;
  setError(control, message.replace(/^[a-z]\w*|\b[a-z]+[A-Z]\w*|\bto$/g, label));
  pointAt(control);
  return true;
}

/**
 * Reads a field typed in yuan, as fen.
 * @param {Values} values
 * @param {string} name
 * @param {boolean} [signed]
 */
export function readYuan(values, name, signed = false) {
  const fen = parseDecimal(values[name], 2);
  if (fen === undefined) throw new Refusal('invalid', t('请输入金额，最多两位小数，如 59.90', 'Enter yuan with at most two decimals, such as 59.90'), name);
  if (fen < 0 && !signed) throw new Refusal('invalid', t('金额不能为负', 'The amount cannot be negative'), name);
  if (Math.abs(fen) > maxFen) throw new Refusal('invalid', t('金额最多一亿元', 'The amount may be at most ¥100,000,000'), name);
  return fen;
}

/**
 * @param {Values} values
 * @param {string} name
 */
export function readWhole(values, name) {
  const n = parseDecimal(values[name], 0);
  if (n === undefined) throw new Refusal('invalid', t('请输入整数', 'Enter a whole number'), name);
  return n;
}

/**
 * The values that differ from those first shown, so that saving does not undo a colleague's edit of another field.
 * @param {Values} values
 * @param {Values} shown
 * @returns {Values}
 */
export const changed = (values, shown) => Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== shown[name]));
