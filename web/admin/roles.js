import { t } from '../shared/language.js';

/** Each role may do what the earlier ones may. */
export const roleNames = { cashier: t('收银员', 'Cashier'), owner: t('店主', 'Owner'), admin: t('管理员', 'Admin') };

/**
 * @param {Me} me
 * @param {number} shopId
 * @returns {Role | undefined}
 */
export const roleAt = (me, shopId) => (me.admin ? 'admin' : me.roles.find((r) => r.shopId === shopId)?.role);

/**
 * This only decides what is shown; the server decides what is allowed.
 * @param {Role} role
 * @param {Role} least
 */
export function may(role, least) {
  const ranks = Object.keys(roleNames);
  return ranks.indexOf(role) >= ranks.indexOf(least);
}
