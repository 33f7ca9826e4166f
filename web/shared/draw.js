// What a draw publishes, for buyers and staff alike.
import { root } from './api.js';
import { h } from './dom.js';
import { count, deadline, minute } from './format.js';
import { t } from './language.js';
import { commitmentChanged, lotCheck } from './lot-check.js';
import { card, facts, notice } from './ui.js';

/**
 * @param {import('./lot-check.js').Claim} claim
 * @param {string} [closes] When entries close. A paused sale does not say.
 */
export function drawCard(claim, closes) {
  const { entries, commitment, seed, digest, drawTime, lineUntil } = claim.draw;
  /** @type {(name: string, value: string | undefined) => Child} */
  const proof = (name, value) => value && h('div', {}, h('dt', {}, name), h('dd', {}, value));
  return card(seed ? t('抽签结果', 'The result of the draw') : t('抽签', 'The draw'),
    facts([t('报名人数', 'Entries'), count(entries)],
      drawTime ? [t('开奖时间', 'Drawn at'), minute(drawTime)] : closes && [t('开奖时间', 'To be drawn at'), minute(closes)],
      [t('候补截止', 'The line lasts until'), deadline(lineUntil)]),
    seed && lotCheck(claim),
    commitmentChanged(claim) && notice('bad', t('承诺值与你报名时看到的不同，这不应发生。', 'The commitment has changed since you entered. That should never happen.')),
    h('dl', { class: 'proofs' },
      proof(t('承诺值', 'Commitment'), commitment),
      commitmentChanged(claim) && proof(t('你报名时的承诺值', 'Commitment when you entered'), claim.noted?.commitment),
      proof(t('种子', 'Seed'), seed), proof(t('签号摘要', 'Digest of the tickets'), digest)),
    h('p', { class: 'muted' }, seed ? whatItProves : whatItIsFor),
    seed && h('a', { href: new URL(`voucher/${claim.voucherId}/draw/tickets`, root).href, download: `tickets-${claim.voucherId}.txt` },
      t('下载全部签号', 'Download all tickets')));
}

const whatItIsFor = t('承诺值事先锁定了一个保密的种子，中签顺序由它和全部签号算出。开奖后种子公开，任何人都可以在本页验证。',
  'The commitment fixes a secret seed in advance. That seed and all the tickets give the order. After the draw the seed is shown, and anyone can check the lot here.');

const whatItProves = t('如果验证通过，就说明顺序完全由事先承诺的种子和这份名单决定。它不能证明知道种子的运营方没有在名单里加入自己的报名，也不能证明券是按这个顺序发放的。',
  'A check that passes shows that the order follows from the promised seed and this list alone. It does not show that the site, which knew the seed, added no entries of its own, or that units were handed out in this order.');
