// A series is up to 31 sales that look alike. A buyer cares for the one that is on, and the one after it.
import { phaseOf } from '../shared/voucher.js';

/**
 * @param {Voucher[]} vouchers A shop's list, in which a series' sales are in the order that they open.
 * @param {number | undefined} seriesId
 */
export function nearestSales(vouchers, seriesId) {
  const sales = vouchers.filter((v) => v.seriesId === seriesId);
  const first = (/** @type {ReturnType<typeof phaseOf>} */ phase) => sales.find((v) => phaseOf(v) === phase);
  return { open: first('open'), soldOut: first('soldOut'), coming: first('upcoming'), last: sales.at(-1) };
}

/**
 * Whether a voucher gets a card in its shop's list. A series that is over keeps one, as a single sale does.
 * @param {Voucher} voucher
 * @param {Voucher[]} vouchers
 */
export function standsForItsSeries(voucher, vouchers) {
  if (!voucher.seriesId) return true;
  const { open, soldOut, coming, last } = nearestSales(vouchers, voucher.seriesId);
  return voucher === (open ?? soldOut ?? coming ?? last) || voucher === coming;
}
