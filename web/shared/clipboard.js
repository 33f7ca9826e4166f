import { t } from './language.js';
import { toast } from './ui.js';

/**
 * Copies the link that an element shows. It goes by selecting, since a plain-HTTP origin has no navigator.clipboard.
 * @param {Element | null} link
 */
export function copyLink(link) {
  if (link) getSelection()?.selectAllChildren(link);
  if (link && document.execCommand('copy')) toast(t('链接已复制', 'The link is copied'));
  else toast(t('请手动复制选中的链接', 'Copy the selected link yourself'), 'bad');
}
