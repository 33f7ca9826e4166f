import { get, send } from '../../shared/api.js';
import { ask } from '../../shared/dialog.js';
import { h } from '../../shared/dom.js';
import { catchUp, follow, seldom } from '../../shared/follow.js';
import { changed, field, form, input, readWhole, submit } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { button, card, heading, toast } from '../../shared/ui.js';
import { askToDelete } from '../parts/removal.js';
import { table } from '../parts/table.js';

export async function categoriesView() {
  // Names are unique, so a repeat adds no second one.
  const adder = form(async (values) => {
    await send('POST', 'shop-type', toAPI(changed(values, { icon: '', sort: '' }))).finally(catchUp);
    toast(t('已添加', 'Added'));
    adder.reset();
  }, categoryFields({}), submit(t('添加', 'Add')));
  return [
    heading(t('店铺分类', 'Categories'), { note: t('顾客按这些分类浏览店铺。', 'Buyers browse shops by these.') }),
    h('div', { class: 'beside' },
      h('div', { class: 'stack' }, await follow({ load: () => get('shop-type/list'), draw: list, every: seldom })),
      card(t('添加分类', 'Add a category'), adder)),
  ];
}

/** @param {Partial<ShopType>} category */
const categoryFields = ({ id, name, icon, sort }) => [
  field(t('名称', 'Name'), input('name', { required: true, maxlength: 32, value: name })),
  field(t('顺序', 'Position'), input('sort', { inputmode: 'numeric', required: !!id, value: sort }),
    [t('小的在前', 'The lowest comes first'), !id && t('；留空则排在最后', '. Left empty, it goes last')]),
  field(t('图标地址', 'Icon address'), input('icon', { value: icon }), t('供其他客户端使用，可留空', 'For other clients. It may be empty')),
];

/** @param {Values} values */
const toAPI = (values) => ({ ...values, sort: 'sort' in values ? readWhole(values, 'sort') : undefined });

/** @param {ShopType[]} categories */
const list = (categories) => table(categories, 'id', [
  [t('名称', 'Name'), ({ name, sort }) => [name, ' ', h('span', { class: 'muted' }, t(`顺序 ${sort}`, `Position ${sort}`))]],
  [t('操作', 'Action'), (category) => [button(t('编辑', 'Edit'), () => edit(category)), ' ', button(t('删除', 'Delete'), () => remove(category), 'danger')], 'controls'],
], t('还没有分类', 'No categories yet'));

/** @param {ShopType} category */
function edit(category) {
  const { id, name, icon, sort } = category;
  ask({ title: t('编辑分类', 'Edit category'), body: categoryFields(category), yes: t('保存', 'Save') }, async (values) => {
    await send('PUT', `shop-type/${id}`, toAPI(changed(values, { name, icon, sort: String(sort) }))).finally(catchUp);
    toast(t('已保存', 'Saved'));
  });
}

/** @param {ShopType} category */
function remove({ id, name }) {
  const body = t(`删除“${name}”。只有没有店铺的分类才能删除。`, `“${name}” can go only if no shop has it.`);
  askToDelete({ title: t('删除这个分类？', 'Delete this category?'), body, yes: t('删除', 'Delete') }, `shop-type/${id}`, t('已删除', 'Deleted'));
}
