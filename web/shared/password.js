import { get, needLogin, send } from './api.js';
import { h } from './dom.js';
import { field, form, input, submit } from './form.js';
import { t } from './language.js';
import { codeButton } from './login.js';
import { card, heading, toast } from './ui.js';

/** @param {string} [back] */
export async function passwordView(back) {
  needLogin();
  /** @type {Me} */
  const { phone } = await get('user/me');
  const save = async (/** @type {Values} */ values) => {
    await send('PUT', 'user/password', Object.fromEntries(Object.entries(values).filter(([, value]) => value)));
    editor.reset();
    toast(t('密码已保存', 'The password is saved'));
  };
  const editor = form(save,
    card('', field(t('新密码', 'New password'), input('password', { type: 'password', autocomplete: 'new-password', required: true }),
      t('至少 8 个字符', 'At least 8 characters'))),
    card(t('已经有密码？', 'Replacing a password?'),
      h('p', { class: 'muted' }, t('请填写当前密码或短信验证码。其他设备上的登录会随之退出。', 'Give the current one, or a code. Your other logins will end.')),
      field(t('当前密码', 'Current password'), input('oldPassword', { type: 'password', autocomplete: 'current-password' })),
      field(t('验证码', 'Code'), input('code', { inputmode: 'numeric', autocomplete: 'one-time-code' })),
      codeButton(() => phone, t('获取验证码', 'Send me a code'), false)),
    submit(t('保存', 'Save'), 'primary large'));
  return h('div', { class: 'stack narrow' }, heading(t('登录密码', 'Password'), { back, note: phone }), editor);
}
