import { h } from '../../shared/dom.js';
import { count, minute } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { card, heading, notice } from '../../shared/ui.js';
import { endingPart } from '../parts/ending.js';
import { may } from '../roles.js';
import { branchesOf } from './chain.js';

const verb = t('关闭店铺', 'Close shop');

/** @param {ShopPlace} place */
export async function closingView({ shop, base }) {
  const branches = await branchesOf(shop);
  const effects = (/** @type {Ending} */ { vouchers = 0 }) => [
    t('本店不再向顾客显示，不能再发布优惠券或充值。账目仍可查看。', 'The shop leaves the buyers’ lists, and takes no new vouchers or top-ups. Its books stay open to you.'),
    t(`本店的 ${count(vouchers)} 张优惠券全部下架。`, `Its vouchers (${count(vouchers)}) are withdrawn.`),
    t('余额不会自动退还，用余额支付的订单也会退到余额。请自行退给顾客，并在“顾客余额”中记录。',
      'Balances stay, and orders paid from them are refunded into them. Pay them back yourself, and record that under Balances.'),
    ...branches.length ? [t('分店继续营业，保留各自的优惠券。', 'Its branches stay open, with their own vouchers.')] : [],
  ];
  return [
    heading(shop.closeTime ? t('关店进度', 'Closing') : verb, { back: `#${base}/details`, note: shop.name }),
    await endingPart({ path: `shop/${shop.id}/close`, base, name: shop.name, verb, word: t('关闭', 'close'), effects }),
  ];
}

/** @param {ShopPlace} place */
export const closingCard = ({ shop, base }) => !shop.closeTime && card(t('不再经营？', 'Going out of business?'),
  h('p', { class: 'muted' }, t('关店会下架所有优惠券并退款。下一页会先列出涉及的订单和金额。', 'Closing withdraws every voucher and refunds its buyers. You see first how much that is.')),
  h('div', { class: 'actions' }, h('a', { class: 'button', href: `#${base}/details/close` }, `${verb}…`)));

/**
 * It stands above every view of a closed shop.
 * @param {ShopPlace} place
 */
export const closedNotice = ({ shop: { closeTime }, role, base, path }) => closeTime && notice('warn', [
  t(`本店已于 ${minute(closeTime)} 关闭。`, `This shop was closed on ${minute(closeTime)}. `),
  may(role, 'owner') && path !== `${base}/details/close` && h('a', { href: `#${base}/details/close` }, t('查看进度', 'See what is left to do')),
]);
