import { defineAction } from '../../shared/attempts.js';
import { h } from '../../shared/dom.js';
import { form, submit } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { go } from '../../shared/router.js';
import { card, heading, toast } from '../../shared/ui.js';
import { checkNoTwin, shopBody, shopFields } from '../shop/shop-fields.js';

const createShop = defineAction({
  name: 'create-shop',
  addsUp: true,
  request: (/** @type {Values} */ values) => ({ path: 'shop', body: shopBody(values) }),
  describe: ({ name }) => t(`新建店铺“${name}”`, `Creating the shop “${name}”`),
  subject: () => 'site',
  sequel: (_, outcome) => outcome.done && h('a', { href: `#/shop/${outcome.result}/staff` }, t('指定店主', 'Name its owner')),
});

export async function newShopView() {
  const editor = form(async (values) => {
    await checkNoTwin(values);
    const id = await createShop(values, editor);
    toast(t('店铺已创建', 'The shop is created'));
    await go(`/shop/${id}/staff`);
  }, await shopFields({}, true), h('div', { class: 'actions' }, submit(t('创建', 'Create'))));
  return [
    heading(t('新建店铺', 'New shop'), { back: '#/shops', note: t('下一步指定店主。', 'You name its owner next.') }),
    h('div', { class: 'beside' }, card('', editor)),
  ];
}
