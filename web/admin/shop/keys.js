import { asRefusal, get, Refusal, send } from '../../shared/api.js';
import { copyText } from '../../shared/clipboard.js';
import { fill, h } from '../../shared/dom.js';
import { catchUp, follow, seldom } from '../../shared/follow.js';
import { field, form, input, submit } from '../../shared/form.js';
import { minute } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { reveal } from '../../shared/taps.js';
import { button, card, heading, notice } from '../../shared/ui.js';
import { askToDelete } from '../parts/removal.js';
import { table, twoLines } from '../parts/table.js';
import { limitField, limitInWords, readLimit } from './top-up-limit.js';

/** @type {Record<string, [name: string, meaning: string]>} */
const scopes = {
  'redeem': [t('核销', 'Redeem'), t('查询、核销和撤销券码', 'Look codes up, redeem and undo')],
  'top-up': [t('充值', 'Top up'), t('为顾客充值', 'Add to buyers’ balances')],
  'read': [t('读取', 'Read'), t('订单、对账单、收款、余额和优惠券', 'Orders, statement, payments, balances and vouchers')],
};

/** @param {string[]} granted */
export const scopesInWords = (granted) => granted.map((scope) => scopes[scope]?.[0] ?? scope).join(t('、', ', '));

/** @param {ShopPlace} place */
export async function keysView({ shop }) {
  const path = `shop/${shop.id}/keys`;
  const fresh = h('div', { class: 'slot' });
  const show = (/** @type {Element} */ element) => {
    fill(fresh, element);
    reveal(element);
  };
  const note = t('让收银机或其他程序代表本店，而不必使用任何人的登录。', 'A key lets a till or another program act for this shop, without anyone’s login.');
  return [
    heading(t('API 密钥', 'API keys'), { note, actions: h('a', { class: 'button', href: '../docs/' }, t('API 文档', 'API reference')) }),
    fresh,
    h('div', { class: 'beside' },
      h('div', { class: 'stack' },
        await follow({ load: () => get(path), draw: (keys) => list(path, keys), every: seldom }),
        h('p', { class: 'muted' }, t('密钥只在创建时显示一次。如果丢失或没有看到，请吊销后重新创建。',
          'A key is shown once, when it is made. If you lost one or never saw it, revoke it and make another.'))),
      card(t('创建密钥', 'Make a key'), keyForm(path, show))),
  ];
}

/**
 * The server keeps only a key's hash and cannot give the reply again, so a request without an answer is never repeated.
 * @param {string} path
 * @param {(element: Element) => void} show
 */
function keyForm(path, show) {
  const boxes = Object.keys(scopes).map((value) => h('input', { type: 'checkbox', value }));
  const granted = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const limit = h('fieldset', { class: 'stack' }, limitField());
  const offerLimit = () => { limit.hidden = limit.disabled = !granted().includes('top-up'); };
  const onSubmit = async (/** @type {Values} */ values) => {
    if (!granted().length) throw new Refusal('invalid', t('请至少选择一项权限', 'Choose at least one thing that the key may do'));
    const made = await send('POST', path, { name: values.name, scopes: granted(), topUpLimit: readLimit(values) ?? undefined }).catch((error) => {
      if (!asRefusal(error).uncertain) throw error;
    }).finally(catchUp);
    show(made ? secretCard(values.name, made.key) : lostReply(values.name));
    if (made) element.reset();
    offerLimit();
  };
  const element = form(onSubmit,
    field(t('名称', 'Name'), input('name', { required: true, maxlength: 32 }), t('显示在记录中，如“前台收银机”', 'Histories show it, such as “Front till”')),
    h('fieldset', { class: 'choices', onchange: offerLimit }, h('legend', {}, t('权限', 'Allowed to')),
      boxes.map((box) => h('label', {}, box, h('span', {}, scopes[box.value][0], h('small', { class: 'muted' }, scopes[box.value][1]))))),
    limit, submit(t('创建', 'Make key')));
  offerLimit();
  return element;
}

/** @param {string} name */
const lostReply = (name) => notice('warn', t(`服务器没有响应。如果“${name}”出现在列表中，它的密钥已无法找回：请吊销后重新创建。`,
  `The server did not answer. If “${name}” turns up in the list, its key cannot be shown: revoke it and make another.`));

/**
 * @param {string} name
 * @param {string} key
 */
function secretCard(name, key) {
  const secret = h('p', { class: 'secret' }, key);
  const element = card(t(`“${name}”的密钥`, `The key for “${name}”`),
    notice('warn', t('请现在复制，它不会再显示。把它放在请求的 Authorization 头中。', 'Copy it now: it is never shown again. It goes in the Authorization header.')),
    secret,
    h('div', { class: 'actions' },
      button(t('复制密钥', 'Copy key'), () => copyText(secret, t('密钥已复制', 'The key is copied')), 'primary'),
      button(t('我已保存', 'I have saved it'), () => element.remove())));
  return element;
}

/**
 * @param {string} path
 * @param {ApiKey[]} keys
 */
const list = (path, keys) => table(keys, 'id', [
  [t('密钥', 'Key'), ({ name, end, createTime }) => twoLines(name, `…${end} · ${minute(createTime)}`)],
  [t('权限', 'Allowed to'), (key) => twoLines(scopesInWords(key.scopes), key.scopes.includes('top-up') && limitInWords(key.topUpLimit)), 'wide'],
  [t('操作', 'Action'), (key) => button(t('吊销', 'Revoke'), () => revoke(path, key), 'danger'), 'controls'],
], t('还没有密钥', 'No keys yet'));

/**
 * @param {string} path
 * @param {ApiKey} key
 */
function revoke(path, { id, name, end }) {
  const body = t(`“${name}”（…${end}）会立即失效，无法恢复。`, `“${name}” (…${end}) stops working at once, for good.`);
  askToDelete({ title: t('吊销这个密钥？', 'Revoke this key?'), body, yes: t('吊销', 'Revoke') }, `${path}/${id}`, t('已吊销', 'It is revoked'));
}
