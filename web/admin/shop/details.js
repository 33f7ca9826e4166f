import { send } from '../../shared/api.js';
import { h } from '../../shared/dom.js';
import { changed, form, submit, valuesOf } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { refresh } from '../../shared/router.js';
import { card, heading, toast } from '../../shared/ui.js';
import { accountsEditor } from './accounts.js';
import { branchNotice } from './chain.js';
import { closingCard } from './closing.js';
import { pictureEditor } from './pictures.js';
import { checkNoTwin, shopBody, shopFields } from './shop-fields.js';

/** @param {ShopPlace} place */
export async function detailsView(place) {
  const { shop, me } = place;
  const save = async (/** @type {Values} */ values) => {
    const changes = changed(values, shown);
    if (changes.name || changes.address) await checkNoTwin(values, shop.id);
    await send('PUT', 'shop', { ...shopBody(changes), id: shop.id });
    toast(t('已保存', 'Saved'));
    if (editor.isConnected) await refresh();
  };
  const editor = form(save, await shopFields(shop, me.admin), h('div', { class: 'actions' }, submit(t('保存', 'Save'))));
  const shown = valuesOf(editor);
  const actions = !shop.closeTime && h('a', { class: 'button', href: `../app/#/shop/${shop.id}` }, t('查看顾客页面', 'See the buyers’ page'));
  return [
    heading(t('店铺资料', 'Shop details'), { actions }),
    !me.admin && await branchNotice(shop, (head) => t(`本店是“${head}”的分店。只有管理员可以更改。`, `This is a branch of “${head}”. Only the admin can change that.`)),
    h('div', { class: 'beside' }, h('div', { class: 'stack' }, card('', editor), me.admin && await accountsEditor(shop)),
      h('div', { class: 'stack' }, pictureEditor(shop), closingCard(place))),
  ];
}
