import { get, send } from '../../shared/api.js';
import { ask, confirm } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { catchUp, follow } from '../../shared/follow.js';
import { changed, field, form, input, select, submit } from '../../shared/form.js';
import { plainPhone } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { go } from '../../shared/router.js';
import { badge, button, card, heading, notice, toast } from '../../shared/ui.js';
import { shownWhen } from '../parts/fold.js';
import { table, twoLines } from '../parts/table.js';
import { roleNames } from '../roles.js';
import { branchNotice } from './chain.js';
import { limitAsTyped, limitField, limitInWords, readLimit } from './top-up-limit.js';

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
  const role = roleChoice('cashier');
  if (lacksOwner(first)) role.value = 'owner'; // until the form is reset
  const onSubmit = async (/** @type {Values} */ values) => {
    // The phone may be on the staff already, and then keeps what the form leaves empty.
    await save(path, me, changed(values, { name: '', topUpLimit: '' }));
    adder.reset();
    role.dispatchEvent(new Event('input'));
  };
  const adder = form(onSubmit,
    field(t('手机号', 'Phone'), input('phone', { type: 'tel', required: true }), t('对方用这个手机号登录即可', 'They log in with this phone')),
    memberFields(role, {}), submit(t('保存', 'Save')));
  return [
    heading(t('员工', 'Staff')),
    await branchNotice(shop, (head) => t(`总店“${head}”的店主也是本店的店主。`, `The owners of the head shop, “${head}”, are owners here too.`)),
    h('div', { class: 'beside' }, h('div', { class: 'stack' }, list), card(t('添加员工', 'Add someone'), adder)),
  ];
}

/** @param {string} chosen */
const roleChoice = (chosen) => select('role', [['cashier', roleNames.cashier], ['owner', roleNames.owner]], chosen);

/**
 * @param {HTMLSelectElement} role
 * @param {Partial<Staff>} member
 */
const memberFields = (role, { name, topUpLimit }) => [
  field(t('店内称呼', 'Name at this shop'), input('name', { maxlength: 32, value: name }), t('显示在记录和导出中；留空则用昵称', 'For histories and exports. Left empty, their nickname is used')),
  field(t('角色', 'Role'), role, t('收银员可核销和充值；店主可管理全部', 'A cashier redeems and tops up; an owner does everything')),
  shownWhen(role, (chosen) => chosen === 'cashier', h('fieldset', { class: 'stack' }, limitField(topUpLimit))),
];

/**
 * @param {string} path
 * @param {Me} me
 * @param {Values} values
 */
async function save(path, me, values) {
  const member = { ...values, topUpLimit: readLimit(values) };
  const demotesSelf = !me.admin && values.role !== 'owner' && plainPhone(values.phone) === me.phone;
  if (demotesSelf) {
    const body = [t('你将不能再管理这家店。', 'You will no longer be able to manage this shop. '), noWayBack].join('');
    await confirm({ title: t('把自己改为收银员？', 'Make yourself a cashier?'), body, yes: t('改为收银员', 'Step down'), danger: true });
  }
  await send('PUT', path, member);
  toast(t('已保存', 'Saved'));
  if (demotesSelf) await go('/');
  else catchUp();
}

/**
 * @param {string} path
 * @param {Me} me
 * @param {Staff[]} staff
 */
const staffList = (path, me, staff) => table(staff, 'userId', [
  [t('员工', 'Name'), ({ name, nickName }) => twoLines(name ?? nickName, name && nickName)],
  [t('手机号', 'Phone'), ({ phone }) => h('span', { class: 'unbroken' }, phone)],
  [t('角色', 'Role'), ({ role, topUpLimit }) => twoLines(badge(role === 'owner' ? 'info' : 'plain', roleNames[role]), role === 'cashier' && limitInWords(topUpLimit)), 'wide'],
  [t('操作', 'Action'), (member) => [
    button(t('编辑', 'Edit'), () => edit(path, me, member)), ' ',
    button(t('移除', 'Remove'), () => remove(path, member, !me.admin && member.userId === me.id), 'danger'),
  ], 'controls'],
], t('还没有员工', 'No staff yet'));

/**
 * @param {string} path
 * @param {Me} me
 * @param {Staff} member
 */
function edit(path, me, member) {
  const { nickName, phone, role, name = '', topUpLimit } = member;
  const body = [h('p', {}, h('strong', {}, `${nickName} · ${phone}`)), memberFields(roleChoice(role), member)];
  ask({ title: t('编辑员工', 'Edit staff member'), body, yes: t('保存', 'Save') },
    (values) => save(path, me, { ...changed(values, { name, topUpLimit: limitAsTyped(topUpLimit) }), phone }));
}

/**
 * @param {string} path
 * @param {Staff} member
 * @param {boolean} self
 */
function remove(path, { userId, nickName, name = nickName, phone }, self) {
  const title = self ? t('移除你自己？', 'Remove yourself?') : t('移除这位员工？', 'Remove this person?');
  const body = [t(`${name}（${phone}）将立即失去本店的权限。`, `${name} (${phone}) loses access to this shop at once. `), self ? noWayBack : ''].join('');
  ask({ title, body, yes: t('移除', 'Remove'), danger: true }, async () => {
    await send('DELETE', `${path}/${userId}`);
    toast(t('已移除', 'Removed'));
    await (self ? go('/') : catchUp());
  });
}
