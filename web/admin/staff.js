import { get, send } from '../shared/api.js';
import { ask } from '../shared/dialog.js';
import { h } from '../shared/dom.js';
import { field, form, input, select, submit } from '../shared/form.js';
import { t } from '../shared/language.js';
import { refresh } from '../shared/router.js';
import { badge, button, card, heading, notice, toast } from '../shared/ui.js';
import { roleNames } from './roles.js';
import { table } from './table.js';

/** @param {ShopPlace} place */
export async function staffView({ shop }) {
  const path = `shop/${shop.id}/staff`;
  /** @type {Staff[]} */
  const staff = await get(path);
  const hasOwner = staff.some((member) => member.role === 'owner');
  const add = async (/** @type {Values} */ values) => {
    await send('PUT', path, values);
    toast(t('已保存', 'Saved'));
    await refresh();
  };
  return [
    heading(t('员工', 'Staff')),
    !hasOwner && notice('warn', t('这家店还没有店主，请指定一位。', 'This shop has no owner yet. Name one.')),
    h('div', { class: 'beside' },
      table(staff, [
        [t('昵称', 'Name'), (member) => member.nickName],
        [t('手机号', 'Phone'), (member) => member.phone, 'wide'],
        [t('角色', 'Role'), (member) => badge(member.role === 'owner' ? 'info' : 'plain', roleNames[member.role])],
        [t('操作', 'Action'), (member) => button(t('移除', 'Remove'), () => remove(path, member), 'danger'), 'controls'],
      ], t('还没有员工', 'No staff yet')),
      card(t('添加员工或更改角色', 'Add someone, or change a role'), form(add,
        field(t('手机号', 'Phone'), input('phone', { type: 'tel', required: true }), t('对方用这个手机号登录即可', 'They log in with this phone')),
        field(t('角色', 'Role'), select('role', [['cashier', roleNames.cashier], ['owner', roleNames.owner]], hasOwner ? 'cashier' : 'owner'),
          t('收银员可核销和充值；店主可管理全部', 'A cashier redeems and tops up; an owner does everything')),
        submit(t('保存', 'Save'))))),
  ];
}

/**
 * @param {string} path
 * @param {Staff} member
 */
function remove(path, { userId, nickName, phone }) {
  const body = t(`${nickName}（${phone}）将立即失去本店的权限。`, `${nickName} (${phone}) loses access to this shop at once.`);
  ask({ title: t('移除这位员工？', 'Remove this person?'), body, yes: t('移除', 'Remove'), danger: true }, async () => {
    await send('DELETE', `${path}/${userId}`);
    toast(t('已移除', 'Removed'));
    await refresh();
  });
}
