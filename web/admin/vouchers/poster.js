import { root } from '../../shared/api.js';
import { copyLink } from '../../shared/clipboard.js';
import { h, withVariable } from '../../shared/dom.js';
import { minute, price } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { publicUrl } from '../../shared/meta.js';
import { termsInWords } from '../../shared/terms.js';
import { button, card, heading, notice } from '../../shared/ui.js';
import { isDraw, listed, phaseOf, priceOrFree, voucherLink } from '../../shared/voucher.js';
import { addDays, weekdayOf, withWeekday } from '../parts/calendar.js';
import { loadSale } from './sale.js';
import { loadSeries } from './series.js';

/** @param {ShopPlace} place */
export async function posterView(place) {
  const voucher = await loadSale(place);
  const later = (await loadSeries(voucher)).filter(({ id, status }) => id > voucher.id && status === listed);
  const link = h('p', { class: 'link' }, voucherLink(voucher.id));
  const actions = [button(t('复制链接', 'Copy link'), () => copyLink(link)), button(t('打印', 'Print'), () => print(), 'primary')];
  return h('div', { class: 'stack poster-view' },
    heading(t('海报', 'Poster'), { back: `#${place.base}/vouchers/${voucher.id}`, note: t('打印为一页 A4。', 'It prints on one A4 page.'), actions }),
    [...addressWarnings(), !later.length && closedWarnings[phaseOf(voucher)]].map((warning) => warning && notice('warn', warning)),
    h('div', { class: 'beside' }, onPaper(poster(place.shop, voucher, later)),
      card(t('分享链接', 'Link to share'), link,
        later.length > 0 && h('p', { class: 'muted' }, t('本场结束后，页面会引导顾客去下一场。', 'Once this sale is over, its page leads buyers to the next one.')))));
}

/** @type {Record<string, string>} */
const closedWarnings = {
  paused: t('销售已暂停，恢复前顾客不能购买。', 'Selling is paused, so nobody can buy it until you resume.'),
  withdrawn: t('这张券已下架，顾客不能购买。', 'It is withdrawn, so nobody can buy it.'),
  ended: t('销售已经结束。', 'Selling has ended.'),
};

/** Without public_url, the server knows only the host that it is asked at, and nothing of a proxy's prefix. */
function addressWarnings() {
  const { host, hostname } = new URL(publicUrl() || root.origin);
  const ask = t('请让管理员设置 public_url。', 'Ask the admin to set public_url.');
  return [
    !publicUrl() && root.pathname !== '/' && t(`二维码中的地址缺少本站的 ${root.pathname}，顾客扫码后打不开。${ask}`,
      `The QR code’s address lacks this site’s ${root.pathname}, so buyers cannot open it. ${ask}`),
    /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname) && t(`二维码指向 ${host}，顾客的手机无法访问。${ask}`,
      `The QR code leads to ${host}, which buyers’ phones cannot reach. ${ask}`),
  ];
}

/**
 * @param {Shop} shop
 * @param {Voucher} voucher
 * @param {Voucher[]} later The sales of its series that follow it.
 */
function poster(shop, voucher, later) {
  const { id, title, subTitle, payValue, actualValue, beginTime } = voucher;
  const [opens, lasts] = beginTime ? opening(voucher, later) : [];
  return h('article', { class: 'poster' },
    h('header', {}, h('strong', {}, shop.name), h('p', {}, shop.address)),
    h('div', {}, h('h2', {}, title), subTitle && h('p', { class: 'subtitle' }, subTitle)),
    h('p', { class: 'offer' }, h('strong', {}, priceOrFree(payValue)), h('span', {}, t(`价值 ${price(actualValue)}`, `worth ${price(actualValue)}`))),
    opens && h('div', { class: 'opens' }, h('strong', {}, opens), h('p', {}, lasts)),
    h('div', { class: 'scan' },
      h('figure', {}, h('img', { src: new URL(`voucher/${id}/qr`, root).href, alt: t('优惠券页面的二维码', 'A QR code of the voucher’s page') }),
        h('figcaption', {}, isDraw(voucher) ? t('扫码报名抽签', 'Scan to enter') : payValue ? t('扫码购买', 'Scan to buy') : t('扫码领取', 'Scan to claim'))),
      h('ul', {}, termsInWords(voucher).map((term) => h('li', {}, term)))),
    h('footer', {}, voucherLink(id)));
}

/**
 * A headline and its small print. A series is given by its rhythm, unless an edit or a pause has broken that.
 * @param {Voucher} voucher
 * @param {Voucher[]} later
 */
function opening(voucher, later) {
  const { beginTime = '', endTime = '' } = voucher;
  const starts = later.map((sale) => sale.beginTime?.slice(0, 16));
  const step = starts.length && [1, 7].find((days) => starts.every((start, i) => start === addDays(beginTime, (i + 1) * days)));
  const sameChance = t('早报晚报机会相同', 'Same chance, early or late');
  if (!step && isDraw(voucher)) {
    return [t(`${withWeekday(endTime)} 开奖`, `Drawn ${withWeekday(endTime)}`), t(`${minute(beginTime)} 起报名，${sameChance}`, `Enter from ${minute(beginTime)}. ${sameChance}`)];
  }
  if (!step) {
    return [t(`${withWeekday(beginTime)} 开抢`, `Opens ${withWeekday(beginTime)}`), t(`${minute(endTime)} 结束，售完即止`, `Until ${minute(endTime)}, or while units last`)];
  }
  const [day, time] = [step === 1 ? t('天', 'day') : weekdayOf(beginTime), beginTime.slice(11, 16)];
  const [first, last] = [beginTime.slice(0, 10), starts.at(-1)?.slice(0, 10)];
  if (isDraw(voucher)) return [t(`每${day} ${time} 开始报名抽签`, `A draw opens every ${day} at ${time}`), t(`${first} 至 ${last}，${sameChance}`, `From ${first} to ${last}. ${sameChance}`)];
  return [t(`每${day} ${time} 开抢`, `Opens every ${day} at ${time}`), t(`${first} 至 ${last}，每场售完即止`, `From ${first} to ${last}, while units last`)];
}

/**
 * The sheet always has its size on paper, and the screen shows it scaled. So words that are shrunk to fit here fit in print too.
 * @param {HTMLElement} sheet
 */
function onPaper(sheet) {
  const frame = h('div', { class: 'paper' }, sheet);
  const overflows = () => sheet.scrollHeight > sheet.clientHeight || sheet.scrollWidth > sheet.clientWidth;
  new ResizeObserver(() => {
    withVariable(sheet, '--scale', frame.clientWidth / sheet.offsetWidth);
    for (let fit = 1; fit > 0.2; fit -= 0.05) {
      withVariable(sheet, '--fit', fit);
      if (!overflows()) break;
    }
  }).observe(frame);
  return frame;
}
