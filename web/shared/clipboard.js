import { t } from './language.js';
import { toast } from './ui.js';

/**
 * Copies what an element shows. It goes by selecting, since a plain-HTTP origin has no navigator.clipboard.
 * @param {Element | null} element
 * @param {string} success
 */
export function copyText(element, success) {
  if (element) getSelection()?.selectAllChildren(element);
  if (element && document.execCommand('copy')) toast(success);
  else toast(t('请手动复制选中的内容', 'Copy the selected text yourself'), 'bad');
}

/** @param {Element | null} link */
export const copyLink = (link) => copyText(link, t('链接已复制', 'The link is copied'));
