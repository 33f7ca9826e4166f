import { field, form, input, submit } from './form.js';
import { t } from './language.js';
import { go } from './router.js';

/**
 * A box that puts what is typed, by default a shop's name, into the view's query.
 * @param {Place} place
 * @param {string} [label]
 * @param {string} [name]
 */
export function searchForm({ path, query }, label = t('搜索店名', 'Search by name'), name = 'name') {
  const element = form((values) => go(path, values),
    field(label, input(name, { type: 'search', value: query[name], placeholder: label, maxlength: 128 })),
    submit(t('搜索', 'Search'), ''));
  element.className = 'search';
  element.setAttribute('role', 'search');
  return element;
}
