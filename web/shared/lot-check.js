// The check of a lot as a page shows it: run by itself or by a button, and then its verdict.
import { asRefusal, getText } from './api.js';
import { h } from './dom.js';
import { count } from './format.js';
import { t } from './language.js';
import { canCheck, checkLot } from './lot.js';
import { button, notice } from './ui.js';

/**
 * @typedef {object} Claim What is checked.
 * @property {number} voucherId
 * @property {Draw} draw
 * @property {string} [ticket] The buyer's, as the server names it now.
 * @property {{commitment?: string, ticket?: string}} [noted] What this browser saw when the buyer entered.
 */
/** @typedef {{key: string, percent?: number, verdict?: import('./lot.js').Verdict, trouble?: string}} Run */

/** Up to this many tickets are 85 kB, and are checked without asking. */
const smallList = 5000;

/**
 * A page shows one draw, and is drawn anew at each poll, so its check is kept here.
 * @type {Run | undefined}
 */
let latest;

/** @param {Claim} claim */
const ticketsOf = ({ ticket, noted }) => [...new Set([ticket, noted?.ticket].flatMap((known) => known ?? []))];

/** @param {Claim} claim */
const keyOf = (claim) => JSON.stringify([claim.voucherId, claim.draw, ticketsOf(claim)]);

/** For a view's `clock`, since a check moves on with no load. */
export const checkClock = () => [latest?.percent, !!latest?.verdict, latest?.trouble].join();

/** @param {Claim} claim */
async function start(claim) {
  /** @type {Run} */
  const run = latest = { key: keyOf(claim) };
  try {
    const list = await getText(`voucher/${claim.voucherId}/draw/tickets`);
    run.verdict = await checkLot(claim.draw, list, ticketsOf(claim), (share) => { run.percent = Math.floor(100 * share); });
  } catch (error) {
    run.trouble = asRefusal(error).message;
  }
}

/** @param {Claim} claim */
export const commitmentChanged = ({ draw, noted }) => !!noted?.commitment && noted.commitment !== draw.commitment;

/** @param {Claim} claim Of a draw that has been made. */
export function lotCheck(claim) {
  if (!canCheck()) {
    return notice('plain', t('此页面不是通过 HTTPS 打开的，浏览器无法在这里验证。可以下载签号列表自行验证。',
      'This page did not come by HTTPS, so the browser cannot check the lot here. You can download the tickets and check them yourself.'));
  }
  const { entries } = claim.draw;
  if (latest?.key !== keyOf(claim) && entries <= smallList) start(claim);
  const run = latest?.key === keyOf(claim) ? latest : undefined;
  const offer = (/** @type {string} */ label) => button(label, () => void start(claim));
  if (!run) {
    const size = `${(entries * 17 / 1e6).toFixed(1)} MB`;
    return h('div', { class: 'actions' }, offer(t('验证抽签结果', 'Check the lot')), h('span', { class: 'muted' }, t(`需下载约 ${size}`, `It downloads about ${size}`)));
  }
  if (run.trouble) return [notice('warn', [t('没能取得签号列表，尚未验证。', 'The tickets could not be read, so nothing is checked yet. '), run.trouble]), offer(t('重试', 'Try again'))];
  if (run.verdict) return verdictOn(claim, run.verdict);
  const doing = run.percent === undefined ? t('正在下载签号…', 'Downloading the tickets…') : t(`正在验证… ${run.percent}%`, `Checking the lot… ${run.percent}%`);
  return h('div', { class: 'checking' }, h('p', { class: 'muted' }, doing), h('progress', { max: 100, value: run.percent, 'aria-label': doing }));
}

/** @type {Record<import('./lot.js').Fault, string>} */
const faults = {
  commitment: t('种子与事先公布的承诺值不符。', 'The seed does not match the commitment.'),
  list: t('签号列表与报名人数不符，或格式有误。', 'The list does not hold one well-formed ticket for each entry.'),
  order: t('签号的顺序不是种子算出的顺序。', 'The tickets are not in the order that the seed gives.'),
  digest: t('签号列表与公布的摘要不符。', 'The tickets do not match the digest.'),
};

/**
 * @param {Claim} claim
 * @param {import('./lot.js').Verdict} verdict
 */
function verdictOn(claim, verdict) {
  const failed = (/** @type {string} */ why) => notice('bad', [h('strong', {}, t('验证未通过。', 'The check failed. ')), why]);
  if (verdict.fault) return failed(faults[verdict.fault]);
  if (commitmentChanged(claim)) return failed(t('种子与你报名时看到的承诺值不符。', 'The seed does not match the commitment that you saw when you entered.'));
  const { ticket, noted, draw } = claim;
  if (ticket && !verdict.ranks.has(ticket)) return failed(t('你的签号不在列表中。', 'Your ticket is not in the list.'));
  const [rank, all] = [verdict.ranks.get(ticket ?? noted?.ticket ?? ''), count(draw.entries)];
  return [
    notice('good', [h('strong', {}, t('验证通过。', 'The lot checks out. ')),
      t('本浏览器已核对承诺值、摘要和全部签号的顺序。', 'This browser has checked the commitment, the digest and the order of every ticket. '),
      noted?.commitment && t('承诺值与你报名时看到的一致。', 'The commitment is the one that you saw when you entered. '),
      rank && t(`你的签号在 ${all} 个中排第 ${count(rank)}。`, `Your ticket was drawn no. ${count(rank)} of ${all}.`)]),
    noted?.ticket && !verdict.ranks.has(noted.ticket) && notice('warn', t(`你在本浏览器得到的签号 ${noted.ticket} 不在列表中。除非你退出过报名，否则这不应发生。`,
      `The ticket that this browser was given, ${noted.ticket}, is not in the list. That is wrong, unless you withdrew it.`)),
  ];
}
