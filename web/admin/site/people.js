// What the admin may do about a person, wherever they are listed. Each request sets a state, so it is harmless to repeat.
import { send } from '../../shared/api.js';
import { ask } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { catchUp } from '../../shared/follow.js';
import { t } from '../../shared/language.js';
import { go } from '../../shared/router.js';
import { userId } from '../../shared/session.js';
import { button, toast } from '../../shared/ui.js';
import { reasonField } from '../parts/reason.js';

/**
 * @param {number} id
 * @param {string} name
 */
export const personLink = (id, name) => h('a', { href: `#/search?userId=${id}` }, name);

/** @param {Account} account */
const named = ({ nickName, phone }) => h('p', {}, h('strong', {}, [nickName, phone].filter(Boolean).join(' · ')));

/**
 * A button that names the person, says what will happen to them, and asks.
 * @param {Account} account
 * @param {import('../../shared/dialog.js').Question & {success: string}} question
 * @param {(values: Values) => Promise<unknown>} change
 * @param {() => Child} [fields]
 */
function asking(account, { success, ...question }, change, fields) {
  return button(question.yes, () => ask({ ...question, body: [named(account), h('p', {}, question.body), fields?.()] }, async (values) => {
    await change(values).finally(catchUp);
    toast(success);
  }), question.danger ? 'danger' : '');
}

/** @param {Account} account */
export const banButton = (account) => asking(account, {
  title: t('封禁这个用户？', 'Ban this person?'), yes: t('封禁', 'Ban'), danger: true, success: t('已封禁', 'They are banned'),
  body: t('对方会立即被退出，不能再登录，并离开所有候补和抽签。订单、余额、店铺角色和对方创建的 API 密钥都不变。',
    'They are logged out at once, cannot log in again, and leave every line and draw. Their orders, money, roles at shops and the API keys that they made all stay.'),
}, ({ reason }) => send('PUT', `site/bans/${account.id}`, { reason }), () => reasonField(t('记入变更记录', 'It goes into the change log')));

/** @param {Account} account */
export const unbanButton = (account) => asking(account, {
  title: t('解除封禁？', 'Lift this ban?'), yes: t('解除封禁', 'Unban'), success: t('已解除封禁', 'The ban is lifted'),
  body: t('对方可以重新登录。', 'They can log in again.'),
}, () => send('DELETE', `site/bans/${account.id}`));

/** @param {Account} account */
export const makeAdminButton = (account) => asking(account, {
  title: t('设为管理员？', 'Make this person an admin?'), yes: t('设为管理员', 'Make admin'), success: t('已设为管理员', 'They are an admin'),
  body: t('对方将能管理所有店铺和用户，包括移除你。', 'They will be able to manage every shop and every person, and to remove you.'),
}, () => send('PUT', `site/admins/${account.id}`));

/** @param {Account} account */
export function removeAdminButton(account) {
  const self = account.id === userId();
  return asking(account, {
    title: self ? t('移除你自己？', 'Remove yourself?') : t('移除这位管理员？', 'Remove this admin?'),
    yes: t('移除管理员', 'Remove admin'), danger: true, success: t('已移除', 'Removed'),
    body: self ? t('你将立即失去管理员权限，只有其他管理员才能恢复。', 'You stop being an admin at once. Only another admin can undo that.')
      : t('对方立即失去管理员权限，账号和店铺角色保留。', 'They stop being an admin at once, and keep their account and their roles at shops.'),
  }, async () => {
    await send('DELETE', `site/admins/${account.id}`);
    if (self) await go('/');
  });
}
