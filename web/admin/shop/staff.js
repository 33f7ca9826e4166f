import { get, send } from '../../shared/api.js';
import { ask, confirm } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { catchUp, follow } from '../../shared/follow.js';
import { field, form, input, select, submit } from '../../shared/form.js';
import { plainPhone } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { go } from '../../shared/router.js';
import { badge, button, card, heading, notice, toast } from '../../shared/ui.js';
import { table } from '../parts/table.js';
import { roleNames } from '../roles.js';
import { branchNotice } from './chain.js';

const noWayBack = t('只有其他店主或管理员才能恢复。', 'Only another owner or the admin can undo that.');

/** @param {ShopPlace} place */
export async function staffView({ shop, me }) {
  const path = `shop/${shop.id}/staff`;
  /** @type {Staff[]} */
  const first = await get(path);
  // A branch has its head shop's owners.
  const lacksOwner = (/** @type {Staff[]} */ staff) => !shop.headId && !staff.some((member) => member.role === 'owner');
  const list = await follow({
    load: async (shown) => (shown ? get(path) : first),
    draw: (staff) => [lacksOwner(staff) && notice('warn', t('这家店还没有店主，请指定一位。', 'This shop has no owner yet. Name one.')), staffList(path, me, staff)],
  });
  const save = async (/** @type {Values} */ values) => {
    const demotesSelf = !me.admin && values.role !== 'owner' && plainPhone(values.phone) === me.phone;
    if (demotesSelf) {
      const body = [t('你将不能再管理这家店。', 'You will no longer be able to manage this shop. '), noWayBack].join('');
      await confirm({ title: t('把自己改为收银员？', 'Make yourself a cashier?'), body, yes: t('改为收银员', 'Step down'), danger: true });
    }
    await send('PUT', path, values);
    toast(t('已保存', 'Saved'));
    editor.reset();
    await (demotesSelf ? go('/') : catchUp());
  };
  const role = select('role', [['cashier', roleNames.cashier], ['owner', roleNames.owner]]);
  if (lacksOwner(first)) role.value = 'owner'; // until the form is reset
  const editor = form(save,
    field(t('手机号', 'Phone'), input('phone', { type: 'tel', required: true }), t('对方用这个手机号登录即可', 'They log in with this phone')),
    field(t('角色', 'Role'), role, t('收银员可核销和充值；店主可管理全部', 'A cashier redeems and tops up; an owner does everything')),
    submit(t('保存', 'Save')));
  return [
    heading(t('员工', 'Staff')),
    await branchNotice(shop, (head) => t(`总店“${head}”的店主也是本店的店主。`, `The owners of the head shop, “${head}”, are owners here too.`)),
    h('div', { class: 'beside' }, h('div', { class: 'stack' }, list), card(t('添加员工或更改角色', 'Add someone, or change a role'), editor)),
  ];
}

/**
 * @param {string} path
 * @param {Me} me
 * @param {Staff[]} staff
 */
const staffList = (path, me, staff) => table(staff, 'userId', [
  [t('昵称', 'Name'), (member) => member.nickName],
  [t('手机号', 'Phone'), (member) => member.phone, 'wide'],
  [t('角色', 'Role'), (member) => badge(member.role === 'owner' ? 'info' : 'plain', roleNames[member.role])],
  [t('操作', 'Action'), (member) => button(t('移除', 'Remove'), () => remove(path, member, !me.admin && member.userId === me.id), 'danger'), 'controls'],
], t('还没有员工', 'No staff yet'));

/**
 * @param {string} path
 * @param {Staff} member
 * @param {boolean} self
 */
function remove(path, { userId, nickName, phone }, self) {
  const title = self ? t('移除你自己？', 'Remove yourself?') : t('移除这位员工？', 'Remove this person?');
  const body = [t(`${nickName}（${phone}）将立即失去本店的权限。`, `${nickName} (${phone}) loses access to this shop at once. `), self ? noWayBack : ''].join('');
  ask({ title, body, yes: t('移除', 'Remove'), danger: true }, async () => {
    await send('DELETE', `${path}/${userId}`);
    toast(t('已移除', 'Removed'));
    await (self ? go('/') : catchUp());
  });
}
