import { getPage } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { follow, seldom } from '../../shared/follow.js';
import { minute } from '../../shared/format.js';
import { icon } from '../../shared/icon.js';
import { t } from '../../shared/language.js';
import { loadPage, pager } from '../../shared/paging.js';
import { heading } from '../../shared/ui.js';
import { table, twoLines } from '../parts/table.js';
import { personLink, unbanButton } from './people.js';

/** @param {Place} place */
export async function bansView(place) {
  const note = t('这些用户不能登录，订单和余额不变。', 'These people cannot log in. Their orders and money stay.');
  const actions = h('a', { class: 'button', href: '#/search' }, icon('search'), t('查找要封禁的人', 'Find someone to ban'));
  return [heading(t('封禁名单', 'Bans'), { note, actions }), await follow({
    load: () => loadPage(place, (page) => getPage('site/bans', page)),
    draw: (page) => [list(page.rows), pager(place, page)],
    every: seldom,
  })];
}

/** @param {Account[]} accounts */
const list = (accounts) => table(accounts, 'id', [
  [t('用户', 'Person'), ({ id, nickName, phone }) => twoLines(personLink(id, nickName), phone)],
  [t('封禁时间', 'Since'), ({ ban }) => ban && minute(ban.time), 'wide'],
  [t('原因', 'Reason'), ({ ban }) => ban?.reason ?? '–', 'prose'],
  [t('操作', 'Action'), unbanButton, 'controls'],
], t('没有被封禁的用户', 'Nobody is banned'));
