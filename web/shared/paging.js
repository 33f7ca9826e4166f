import { queryString } from './api.js';
import { h } from './dom.js';
import { count } from './format.js';
import { icon } from './icon.js';
import { t } from './language.js';

const pageSize = 20;

/**
 * @template Row
 * @typedef {{rows: Row[], current: number, more: boolean, total?: number, pages?: number}} Page
 */

/**
 * Loads the page of a list that the address names or, if the list has become shorter than that, its last.
 * @template Row
 * @param {Place} place
 * @param {(page: {current: number, size: number}) => Promise<{data: Row[], total?: number}>} read
 * @returns {Promise<Page<Row>>}
 */
export async function loadPage({ query }, read, size = pageSize) {
  /** @type {(current: number) => Promise<Page<Row>>} */
  const load = async (current) => {
    const { data: rows, total } = await read({ current, size });
    const pages = total === undefined ? undefined : Math.ceil(total / size);
    if (!rows.length && current > 1) return load(Math.max(1, Math.min(pages ?? 1, current - 1)));
    // Without a total, only the next page can say whether there is one.
    const more = pages === undefined ? rows.length === size && (await read({ current: current + 1, size })).data.length > 0 : current < pages;
    return { rows, current, more, total, pages };
  };
  return load(Number(query.current) || 1);
}

/**
 * Links to the pages before and after.
 * @param {Place} place
 * @param {Page<unknown>} page
 */
export function pager({ path, query }, { current, more, pages }) {
  if (current === 1 && !more) return null;
  /** @type {(page: number, exists: boolean, ...label: Child[]) => Child} */
  const link = (page, exists, ...label) => (exists
    ? h('a', { class: 'button', href: `#${path}${queryString({ ...query, current: page })}` }, label)
    : h('button', { type: 'button', disabled: true }, label));
  return h('nav', { class: 'pager', 'aria-label': t('翻页', 'Pages') },
    link(current - 1, current > 1, icon('back'), t('上一页', 'Previous')),
    h('span', { class: 'muted' }, pages ? `${count(current)} / ${count(pages)}` : current),
    link(current + 1, more, t('下一页', 'Next'), icon('next')));
}
