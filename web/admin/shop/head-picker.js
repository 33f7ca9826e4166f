import { asRefusal, get } from '../../shared/api.js';
import { fill, h } from '../../shared/dom.js';
import { field, row, select } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { branchesOf, headOf } from './chain.js';

const size = 50;
/** Milliseconds without a key, after which the name is looked up. */
const typingPause = 200;

/**
 * Lets the admin choose a shop's head shop by its name.
 * @param {Partial<Shop>} shop
 */
export async function headPicker(shop) {
  const [head, branches, first] = await Promise.all([headOf(shop), branchesOf(shop), possibleHeads(shop, '')]);
  if (branches.length) {
    return h('p', { class: 'muted' }, t(`本店是 ${branches.length} 家分店的总店，不能再有总店。`, `This is a head shop (branches: ${branches.length}), so it can have no head of its own.`));
  }
  const choice = select('headId', [['', t('无：不是分店', 'None: it is not a branch')]]);
  const offer = (/** @type {Shop[]} */ shops) => {
    // What is chosen stays, so that a search never changes what is saved.
    for (const option of [...choice.options]) if (option.value && !option.selected) option.remove();
    choice.append(...shops.filter(({ id }) => String(id) !== choice.value).map(({ id, name, address }) => new Option(`${name} · ${address}`, String(id))));
  };
  if (head) offer([head]);
  choice.value = String(head?.id ?? '');
  offer(first);
  return row(searchField(shop, offer),
    field(t('所属总店', 'Head shop'), choice, t('总店的店主也将是本店的店主', 'Its owners become owners of this shop too')));
}

/**
 * @param {Partial<Shop>} shop
 * @param {(found: Shop[]) => void} offer
 */
function searchField(shop, offer) {
  const status = h('span', { role: 'status' }, t('仅连锁分店需要', 'Only for a branch of a chain'));
  const search = async () => {
    const name = box.value;
    const found = await possibleHeads(shop, name.trim()).catch(asRefusal);
    if (name !== box.value) return;
    if (Array.isArray(found)) offer(found);
    fill(status, Array.isArray(found) ? t(`找到 ${found.length} 家，请在“所属总店”中选择`, `Found: ${found.length}. Choose under Head shop`) : found.message);
  };
  let timer = 0;
  // It has no name, so the form does not send it.
  const box = h('input', {
    type: 'search', autocomplete: 'off', maxlength: 128,
    oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(search, typingPause);
    },
    onkeydown: (event) => /** @type {KeyboardEvent} */ (event).key !== 'Enter', // it would save the form
  });
  return field(t('按店名查找总店', 'Find a head shop by name'), box, status);
}

/**
 * @param {Partial<Shop>} shop
 * @param {string} name
 */
async function possibleHeads(shop, name) {
  /** @type {Shop[]} */
  const shops = await get('shop/of/name', { name, size });
  return shops.filter(({ id, headId }) => id !== shop.id && !headId);
}
