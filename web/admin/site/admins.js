import { get } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { follow, seldom } from '../../shared/follow.js';
import { icon } from '../../shared/icon.js';
import { t } from '../../shared/language.js';
import { userId } from '../../shared/session.js';
import { badge, heading } from '../../shared/ui.js';
import { table } from '../parts/table.js';
import { personLink, removeAdminButton } from './people.js';

export async function adminsView() {
  const note = t('管理员可以管理所有店铺和用户。至少要保留一位。', 'An admin manages every shop and every person. One must always remain.');
  const actions = h('a', { class: 'button', href: '#/search' }, icon('search'), t('查找要添加的人', 'Find someone to add'));
  return [heading(t('管理员', 'Admins'), { note, actions }), await follow({ load: () => get('site/admins'), draw: list, every: seldom })];
}

/** @param {Account[]} admins */
const list = (admins) => table(admins, 'id', [
  [t('昵称', 'Name'), ({ id, nickName }) => [personLink(id, nickName), ' ', id === userId() && badge('info', t('你', 'You'))]],
  [t('手机号', 'Phone'), ({ phone }) => phone, 'wide'],
  [t('操作', 'Action'), (admin) => admins.length > 1 && removeAdminButton(admin), 'controls'],
], t('没有管理员', 'There are no admins'));
