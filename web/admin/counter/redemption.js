import { defineAction } from '../../shared/attempts.js';
import { money } from '../../shared/format.js';
import { t } from '../../shared/language.js';

/** @param {number} fen */
export const handBack = (fen) => t(`请退还顾客 ${money(fen)}`, `Hand ${money(fen)} back`);

/** @param {Order} order */
export const ticketName = ({ title, buyer }) => [title, buyer?.phone].filter(Boolean).join(' · ');

/** @param {import('../../shared/attempts.js').Outcome} outcome */
const cashOwed = (outcome) => outcome.done && outcome.result.handBack && handBack(outcome.result.handBack);

/**
 * `shopId` is the counter's, which at a branch is not the order's. `cash` is what the cashier took.
 * @typedef {{shopId: number, orderId: string, name: string, code?: string, cash?: number, override?: true}} Redemption
 */

export const redeem = defineAction({
  name: 'redeem',
  request: (/** @type {Redemption} */ { shopId, orderId, code, cash, override }) => ({
    path: `shop/${shopId}/redeem`, body: { ...(code ? { code } : { orderId }), collected: cash !== undefined, override },
  }),
  describe: ({ name }) => t(`核销 ${name}`, `Redeeming ${name}`),
  subject: ({ orderId }) => orderId,
  sequel: ({ cash }, outcome) => (outcome.done ? cashOwed(outcome)
    : cash && t(`已收的 ${money(cash)} 没有入账：请重新核销，或退还顾客。`, `The ${money(cash)} that you took is not recorded: redeem again, or hand it back.`)),
});

/** @typedef {{shopId: number, orderId: string, name: string, redemptionId?: number, reason?: string, refund?: boolean}} Undo */

export const undo = defineAction({
  name: 'undo',
  request: (/** @type {Undo} */ { shopId, orderId, redemptionId, reason, refund }) => ({
    path: `shop/${shopId}/redeem/undo`, body: { orderId, redemptionId, reason, refund },
  }),
  describe: ({ name, refund }) => t(`撤销核销 ${name}`, `Undoing the redemption of ${name}`) + (refund ? t('，并退单', ', and ending the order') : ''),
  subject: ({ orderId }) => orderId,
  sequel: (_, outcome) => cashOwed(outcome),
});
