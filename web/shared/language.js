import { h } from './dom.js';
import { recall, remember } from './storage.js';

const preferred = [recall('language'), ...navigator.languages].find((tag) => /^(zh|en)\b/i.test(tag)) ?? 'en';
const chinese = /^zh/i.test(preferred);

export const language = chinese ? 'zh-CN' : 'en';
document.documentElement.lang = language;

/**
 * Picks a text. Both languages stand side by side, as they do in the server, so neither can be forgotten.
 * @param {string} zh
 * @param {string} en
 */
export function t(zh, en) {
  return chinese ? zh : en;
}

export function languageSwitch() {
  const other = chinese ? 'en' : 'zh-CN';
  const onclick = () => {
    remember('language', other);
    location.reload();
  };
  // eslint-disable-next-line no-restricted-syntax -- each language is offered under its own name
  return h('button', { type: 'button', class: 'quiet', lang: other, onclick }, chinese ? 'English' : '中文');
}
