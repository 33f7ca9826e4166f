import { zone } from '../../shared/clock.js';
import { h } from '../../shared/dom.js';
import { followAside } from '../../shared/follow.js';
import { valuesOf } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { buyLabel, flashSale, listed, voucherCard, voucherClock } from '../../shared/voucher.js';
import { plannedDates } from './repeat.js';
import { readableSoFar } from './voucher-input.js';

/** What the card shows until these are typed. With no price, it would read as free. */
export const example = { title: t('优惠券名称', 'The voucher’s title'), payValue: 8000, actualValue: 10_000 };

/**
 * Puts the buyer's card beside the form, as it is typed.
 * @param {HTMLFormElement} editor
 * @param {Partial<Voucher>} saved
 */
export function withPreview(editor, { type = flashSale, stock, mode }) {
  /** @returns {Promise<Voucher>} */
  const load = async () => {
    const typed = readableSoFar(valuesOf(editor));
    for (const name of /** @type {const} */ (['beginTime', 'endTime', 'useFrom', 'useBy'])) typed[name] &&= typed[name] + zone.offset;
    return { id: 0, shopId: 0, status: listed, subTitle: '', rules: '', createTime: '', updateTime: '', type, stock, mode, ...example, ...typed };
  };
  const preview = followAside({
    load,
    draw: (draft) => [voucherCard(draft, h('span', { class: 'button primary' }, buyLabel(draft))), plannedDates(draft)],
    clock: voucherClock,
  });
  editor.addEventListener('input', preview.reload);
  return h('div', { class: 'beside' }, editor, h('aside', { class: 'stack' }, h('h2', {}, t('顾客看到的样子', 'What buyers see')), preview.element));
}
