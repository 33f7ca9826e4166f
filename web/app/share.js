import { h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { button, card, toast } from '../shared/ui.js';
import { voucherLink } from '../shared/voucher.js';

/**
 * The link stands there as text too, since WeChat's browser may neither share nor copy for a page.
 * @param {Voucher} voucher
 */
export function shareCard({ id, title }) {
  const url = voucherLink(id);
  // An abort is the person closing the system's sheet.
  const share = () => navigator.share({ title, url }).catch((error) => (error.name === 'AbortError' ? undefined : copy(url)));
  const action = 'share' in navigator ? button([icon('share'), t('分享', 'Share')], share) : button(t('复制链接', 'Copy link'), () => copy(url));
  return card(t('分享给朋友', 'Tell a friend'), h('div', { class: 'share' }, h('p', { class: 'link' }, url), action));
}

/** @param {string} url */
async function copy(url) {
  const text = document.querySelector('.share .link');
  if (text) getSelection()?.selectAllChildren(text);
  // A plain-HTTP origin has no navigator.clipboard, but can still copy what is selected.
  const copied = await navigator.clipboard?.writeText(url).then(() => true, () => false) || document.execCommand('copy');
  if (copied) toast(t('链接已复制', 'The link is copied'));
  else toast(t('无法自动复制，请长按链接复制', 'It could not be copied. Press and hold the link to copy it.'), 'bad');
}
