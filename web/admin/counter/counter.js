import { asRefusal, get, send } from '../../shared/api.js';
import { fill, h } from '../../shared/dom.js';
import { followAside } from '../../shared/follow.js';
import { field, form, input, submit } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { reveal } from '../../shared/taps.js';
import { card, heading } from '../../shared/ui.js';
import { may } from '../roles.js';
import { hearScans } from './scanner.js';
import { codelessList, preview, recentRedemptions, refused } from './tickets.js';
import { verdict } from './verdict.js';

/** @param {ShopPlace} place */
export async function counterView({ shop, role }) {
  const lookUp = (/** @type {Values} */ named) => send('POST', `shop/${shop.id}/redeem/preview`, named);
  const code = input('code', {
    class: 'code', inputmode: 'none', required: true, placeholder: '0000 0000 0000', 'data-focus': true,
    onpointerdown: () => { code.inputMode = 'numeric'; },
  });
  const screen = h('div', { class: 'screen', 'aria-live': 'assertive' },
    verdict('plain', 'scan', t('等待券码', 'Ready for a code'), h('p', {}, t('扫描或输入顾客出示的 12 位券码', 'Scan or type the 12 digits that the buyer shows'))));
  const show = showingOn(screen, code);
  const counter = { shopId: shop.id, owner: may(role, 'owner'), show };

  // It does not wait, so that the form is free for the next scan.
  const byCode = (/** @type {string} */ typed) => {
    code.value = '';
    show(verdict('plain', 'scan', t('正在查询…', 'Looking it up…')), async () => preview(counter, await lookUp({ code: typed }), typed));
  };
  const byPhone = async (/** @type {Values} */ { phone }) => {
    const shown = screen.firstChild;
    const tickets = await lookUp({ phone });
    if (shown?.isConnected) await show(codelessList(counter, tickets));
  };
  hearScans(screen, byCode);
  const recent = followAside({ load: () => get(`shop/${shop.id}/redemptions`), draw: (tickets) => recentRedemptions(counter, tickets) });
  return [
    // A phone's menu cuts the name short, and the branches of a chain differ only at its end.
    heading(t('收银核销', 'Counter'), { note: shop.headId ? shop.name : '' }),
    h('div', { class: 'counter' },
      card('', form((values) => byCode(values.code), field(t('券码', 'Voucher code'), code), submit(t('查询', 'Look up'), 'primary large'))),
      screen,
      card(t('顾客没有券码？', 'No code?'), form(byPhone,
        field(t('顾客手机号', 'Buyer’s phone'), input('phone', { type: 'tel', required: true }), t('也会列出免费领取的券', 'It finds free vouchers too')),
        submit(t('查找未支付订单', 'Find unpaid orders'), '')))),
    h('h2', {}, t('最近 10 分钟的核销', 'Redeemed in the last 10 minutes')),
    recent.element,
  ];
}

/**
 * @param {Element} screen
 * @param {HTMLInputElement} code
 * @returns {import('./tickets.js').Show}
 */
function showingOn(screen, code) {
  return async (panel, job) => {
    fill(screen, panel);
    // Some scanners type only into a field that has the focus. A phone's keyboard would hide the verdict, so it waits for a tap.
    code.inputMode = 'none';
    code.focus({ preventScroll: true });
    reveal(screen);
    const next = await job?.(panel).catch((error) => refused(asRefusal(error)));
    if (!next || !panel.isConnected) return;
    fill(screen, next);
    reveal(screen);
  };
}
