import { get, send } from '../../shared/api.js';
import { ask } from '../../shared/dialog.js';
import { fill, h } from '../../shared/dom.js';
import { changed, field, form, input, submit, valuesOf } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { button, card, toast } from '../../shared/ui.js';

/**
 * The shop's own accounts at the gateways, which only the admin may see or change.
 * @param {Shop} shop
 */
export async function accountsEditor({ id }) {
  const slot = h('div', { class: 'slot' });
  const show = async () => fill(slot, accountsForm(await get(`shop/${id}/accounts`), save));
  const save = async (/** @type {Values} */ changes) => {
    await send('PUT', 'shop', { ...changes, id });
    await show();
    toast(t('已保存', 'Saved'));
  };
  await show();
  return card(t('收款账户', 'Accounts at the gateways'),
    h('p', { class: 'muted' }, t('决定此后的付款进入谁的账户。只有管理员可见。', 'These decide whose account new payments go to. Only the admin sees them.')), slot);
}

/**
 * The stored token is never shown, so its empty field means "keep it", and removing it has a button.
 * @param {ShopAccounts} accounts
 * @param {(changes: Values) => Promise<void>} save
 */
function accountsForm({ wechatSubMchId, alipayAppAuthTokenEnd: tokenEnd }, save) {
  const toSite = t('留空则付到平台的账户', 'Left empty, the site’s account is paid');
  const removal = {
    title: t('移除支付宝令牌？', 'Remove the Alipay token?'), yes: t('移除令牌', 'Remove token'), danger: true,
    body: t('此后本店的支付宝付款会进入平台的账户。', 'This shop’s new Alipay payments will go to the site’s account.'),
  };
  const editor = form((values) => save(changed(values, shown)),
    field(t('微信支付子商户号', 'WeChat Pay sub-merchant ID'), input('wechatSubMchId', { inputmode: 'numeric', value: wechatSubMchId }), toSite),
    field(t('支付宝应用授权令牌', 'Alipay app auth token'), input('alipayAppAuthToken', { spellcheck: 'false' }),
      tokenEnd ? t(`当前令牌以 ${tokenEnd} 结尾，留空则不变`, `The present one ends in ${tokenEnd}. Left empty, it stays`) : toSite),
    h('div', { class: 'actions' }, submit(t('保存账户', 'Save accounts')),
      tokenEnd && button(removal.yes, () => ask(removal, () => save({ alipayAppAuthToken: '' })), 'danger')));
  const shown = valuesOf(editor);
  return editor;
}
