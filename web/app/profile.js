// What a buyer can change about their own account: nickname, picture and phone.
import { asRefusal, get, needLogin, send, uploadPicture } from '../shared/api.js';
import { fill, h } from '../shared/dom.js';
import { field, form, input, submit } from '../shared/form.js';
import { plainPhone } from '../shared/format.js';
import { t } from '../shared/language.js';
import { codeButton } from '../shared/login.js';
import { avatar, pictureTypes } from '../shared/picture.js';
import { go } from '../shared/router.js';
import { button, card, heading, toast } from '../shared/ui.js';

export const account = '#/account';

/** @returns {Promise<Me>} */
export function loadMe() {
  needLogin();
  return get('user/me');
}

export async function profileView() {
  const me = await loadMe();
  const save = async (/** @type {Values} */ { nickName }) => {
    await send('PUT', 'user/me', { nickName });
    await backToAccount(t('昵称已保存', 'The nickname is saved'));
  };
  return h('div', { class: 'stack narrow' }, heading(t('昵称和头像', 'Nickname and picture'), { back: account }),
    pictureCard(me),
    form(save,
      card('', field(t('昵称', 'Nickname'), input('nickName', { value: me.nickName, required: true }), t('商家和其他用户都能看到', 'Shops and other users see it'))),
      submit(t('保存', 'Save'), 'primary large')));
}

/** @param {Me} me */
function pictureCard(me) {
  const current = h('div', { class: 'actions' });
  /** @type {(shown: Me) => void} */
  const show = (shown) => fill(current, avatar(shown), shown.icon && button(t('移除头像', 'Remove the picture'), () => setIcon(''), 'quiet danger'));
  const setIcon = async (/** @type {string} */ icon) => show(await send('PUT', 'user/me', { icon }));
  const chooser = input('file', { type: 'file', accept: pictureTypes, onchange: () => editor.dispatchEvent(new Event('submit', { cancelable: true })) });
  const editor = form(async () => {
    const [file] = chooser.files ?? [];
    if (file) await uploadPicture(file).then(setIcon).finally(() => editor.reset());
  }, field(t('头像', 'Picture'), chooser, t('选好后即保存', 'It is saved once chosen')));
  show(me);
  return card('', current, editor);
}

export async function phoneView() {
  const me = await loadMe();
  const phone = input('phone', { type: 'tel', autocomplete: 'tel', required: true });
  const save = async (/** @type {Values} */ values) => {
    await send('PUT', 'user/phone', values).catch(async (error) => {
      // The code works once, so a lost reply is settled by looking.
      if (!asRefusal(error).uncertain || (await loadMe()).phone !== plainPhone(values.phone)) throw error;
    });
    await backToAccount(t('手机号已更换', 'The phone is changed'));
  };
  return h('div', { class: 'stack narrow' },
    heading(t('更换手机号', 'Change your phone'), { back: account, note: t(`当前：${me.phone}`, `Now ${me.phone}`) }),
    form(save,
      card('', h('p', { class: 'muted' }, t('订单和余额都会保留。其他设备上的登录会随之退出。', 'Your orders and balances stay. Your other logins will end.')),
        field(t('新手机号', 'New phone'), phone),
        field(t('验证码', 'Code'), input('code', { inputmode: 'numeric', autocomplete: 'one-time-code', required: true }), t('发到新手机号的 6 位数字', 'The 6 digits sent to the new phone')),
        codeButton(() => phone.value, t('获取验证码', 'Send me a code'), false)),
      submit(t('更换', 'Change'), 'primary large')));
}

/** @param {string} news */
function backToAccount(news) {
  toast(news);
  return go('/account');
}
