import { copyLink } from '../shared/clipboard.js';
import { h } from '../shared/dom.js';
import { icon } from '../shared/icon.js';
import { t } from '../shared/language.js';
import { button, card } from '../shared/ui.js';
import { voucherLink } from '../shared/voucher.js';

/**
 * The link stands there as text too, since WeChat's browser may neither share nor copy for a page.
 * @param {Voucher} voucher
 */
export function shareCard({ id, title }) {
  const url = voucherLink(id);
  const copy = () => copyLink(document.querySelector('.share .link'));
  // An abort is the person closing the system's sheet.
  const share = () => navigator.share({ title, url }).catch((error) => (error.name === 'AbortError' ? undefined : copy()));
  const action = 'share' in navigator ? button([icon('share'), t('分享', 'Share')], share) : button(t('复制链接', 'Copy link'), copy);
  return card(t('分享给朋友', 'Tell a friend'), h('div', { class: 'share' }, h('p', { class: 'link' }, url), action));
}
