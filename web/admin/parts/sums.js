import { count, money } from '../../shared/format.js';
import { t } from '../../shared/language.js';

/** @param {number} n */
export const orders = (n) => t(`${count(n)} 单`, `${count(n)} ${n === 1 ? 'order' : 'orders'}`);

/** @param {number} n */
export const buyers = (n) => t(`${count(n)} 位顾客`, `${count(n)} ${n === 1 ? 'buyer' : 'buyers'}`);

/**
 * A sum as one of stats().
 * @param {string} name
 * @param {Sum} sum
 * @param {(n: number) => string} [counted]
 * @returns {[name: string, value: string, note: string]}
 */
export const figure = (name, sum, counted = orders) => [name, money(sum.amount), counted(sum.count)];
