import { send } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { form, submit } from '../shared/form.js';
import { t } from '../shared/language.js';
import { go } from '../shared/router.js';
import { card, heading, toast } from '../shared/ui.js';
import { shopBody, shopFields } from './shop-fields.js';

export async function newShopView() {
  const create = async (/** @type {Values} */ values) => {
    const id = await send('POST', 'shop', shopBody(values));
    toast(t('店铺已创建', 'The shop is created'));
    await go(`/shop/${id}/staff`);
  };
  return [
    heading(t('新建店铺', 'New shop'), { back: '#/shops', note: t('下一步指定店主。', 'You name its owner next.') }),
    h('div', { class: 'beside' }, card('', form(create, await shopFields({}), h('div', { class: 'actions' }, submit(t('创建', 'Create')))))),
  ];
}
