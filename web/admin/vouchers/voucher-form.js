import { Refusal } from '../../shared/api.js';
import { now, until, wallClock, zone } from '../../shared/clock.js';
import { h } from '../../shared/dom.js';
import { changed, field, form, input, row, select, submit, valuesOf } from '../../shared/form.js';
import { t } from '../../shared/language.js';
import { go } from '../../shared/router.js';
import { card, heading, toast } from '../../shared/ui.js';
import { flashSale, isDraw, withdrawn } from '../../shared/voucher.js';
import { shownWhen } from '../parts/fold.js';
import { branchesOf } from '../shop/chain.js';
import { lineFields, suggestedMaxCancels } from './line-fields.js';
import { checkMeant, publish } from './publishing.js';
import { repeatFields } from './repeat.js';
import { loadSale } from './sale.js';
import { changeVoucher, laterThan, loadSeries, scopeChoice, scopeField, whichSale } from './series.js';
import { termFields } from './term-fields.js';
import { copyOf } from './voucher-copy.js';
import { toAPI } from './voucher-input.js';
import { example, withPreview } from './voucher-preview.js';

/** @param {ShopPlace} place With a voucher's ID, the form starts as a copy of it. */
export async function newVoucherView(place) {
  const { shop, base, params } = place;
  if (shop.closeTime) throw new Refusal('shop_closed', t('已关闭的店铺不能发布优惠券', 'A closed shop cannot publish vouchers'));
  const [branches, copy] = await Promise.all([branchesOf(shop), params.id ? loadSale(place).then(copyOf) : undefined]);
  /** @type {Partial<Voucher>} */
  const start = { type: flashSale, ...copy };
  if (copy?.type !== flashSale || isDraw(copy)) start.maxCancels = suggestedMaxCancels;
  start.beginTime ??= wallClock(now());
  start.endTime ??= wallClock(now() + 86_400_000);
  const editor = form(async (values) => {
    const filledIn = Object.entries(toAPI(values)).filter(([, value]) => value !== null);
    const voucher = /** @type {Voucher} */ ({ ...Object.fromEntries(filledIn), shopId: shop.id });
    await checkMeant(voucher, {}, t('仍然发布', 'Publish anyway'));
    const id = await publish(voucher, editor);
    toast(t('已发布', 'Published'));
    await go(`${base}/vouchers/${id}`);
  }, voucherFields(start, branches.length), largeSubmit(t('发布', 'Publish')));
  const note = copy && t(`复制自“${copy.title}”。发布前请核对各项时间。`, `Copied from “${copy.title}”. Check its dates and times before you publish.`);
  return [heading(t('发布优惠券', 'New voucher'), { back: `#${base}/vouchers${copy ? `/${params.id}` : ''}`, note }), withPreview(editor, {})];
}

/** @param {ShopPlace} place */
export async function editVoucherView(place) {
  const voucher = await loadSale(place);
  if (voucher.status === withdrawn) throw new Refusal('wrong_state', t('已下架的优惠券不能编辑', 'A withdrawn voucher cannot be edited'));
  const [branches, series] = await Promise.all([branchesOf(place.shop), loadSeries(voucher)]);
  const path = `${place.base}/vouchers/${voucher.id}`;
  const editor = form(async (values) => {
    const changes = toAPI(changed(values, shown));
    await checkMeant(changes, voucher, t('仍然保存', 'Save anyway'));
    await changeVoucher(voucher, changes, values.scope);
    toast(t('已保存', 'Saved'));
    if (editor.isConnected) await go(path);
  }, voucherFields(voucher, branches.length), seriesFields(laterThan(voucher, series)), largeSubmit(t('保存', 'Save')));
  const shown = { ...valuesOf(editor), total: '' };
  const note = [whichSale(voucher), t('已下的订单保持原有条款。', 'Orders already placed keep their terms.')].filter(Boolean).join(' · ');
  return [heading(t('编辑优惠券', 'Edit voucher'), { back: `#${path}`, note }), withPreview(editor, voucher)];
}

/** @param {string} label */
const largeSubmit = (label) => h('div', { class: 'actions' }, submit(label, 'primary large'));

/**
 * @param {Partial<Voucher>} v It has an ID only if it is being edited.
 * @param {number} branches How many the shop has.
 */
function voucherFields(v, branches) {
  /** @type {(name: 'payValue' | 'actualValue') => HTMLInputElement} */
  const yuan = (name) => input(name, { inputmode: 'decimal', required: true, placeholder: example[name] / 100, value: v[name] !== undefined && (v[name] / 100).toFixed(2) });
  const drawn = !!v.id && isDraw(v) && until(v.endTime ?? '') <= 0;
  /** @type {(name: 'beginTime' | 'endTime' | 'useBy') => HTMLInputElement} */
  const time = (name) => input(name, {
    type: 'datetime-local', required: name !== 'useBy', readonly: drawn && name !== 'useBy', max: '9999-12-31T23:59', value: v[name]?.slice(0, 19).replace(/(T.{5}):00$/, '$1'),
  });
  const inZone = t(`按 ${zone.name} 时间`, `${zone.name} time`);
  const kind = select('type', [[flashSale, t('秒杀券：限时限量', 'Flash sale: limited units and time')], [0, t('普通券：不限量', 'Ordinary: no limit')]], v.type);
  const { mode, line, payWithin } = lineFields(v, kind);
  const windowHint = drawn ? t('报名已截止，不能再改', 'Fixed, since entries have closed') : inZone;
  return [
    card('',
      !v.id && field(t('类型', 'Kind'), kind),
      field(t('名称', 'Title'), input('title', { required: true, value: v.title })),
      field(t('副标题', 'Subtitle'), input('subTitle', { value: v.subTitle })),
      row(field(t('售价（元）', 'Price (¥)'), yuan('payValue'), t('顾客支付的金额；0 为免费', 'What the buyer pays; 0 is free')),
        field(t('面值（元）', 'Worth (¥)'), yuan('actualValue'), t('到店可抵的金额', 'What it is good for at the shop')))),
    shownWhen(kind, (type) => Number(type) === flashSale, h('fieldset', { class: 'card' }, h('legend', {}, t('秒杀', 'Flash sale')),
      mode,
      !v.id && field(t('库存', 'Units'), input('stock', { inputmode: 'numeric', required: true, value: v.stock })),
      row(field(t('开始时间', 'Start time'), time('beginTime'), windowHint), field(t('结束时间', 'End time'), time('endTime'), windowHint)),
      line,
      !v.id && repeatFields())),
    card(t('使用条款', 'Terms'),
      field(t('使用规则', 'Rules'), h('textarea', { name: 'rules', rows: 3 }, v.rules)),
      row(payWithin, field(t('使用期限', 'Use by'), time('useBy'), t(`${inZone}；到期未用自动退款`, `${inZone}; unused orders are then refunded`))),
      termFields(v, kind, branches)),
  ];
}

/** @param {number} later How many sales of its series come after the one that is being edited. */
function seriesFields(later) {
  if (!later) return null;
  const scope = scopeChoice(later);
  return card(t('系列', 'Series'), row(
    scopeField(scope, t('只应用这次改动的项目；各场日期间隔不变', 'Only what you change now is applied. The sales stay as many days apart')),
    shownWhen(scope, Boolean, h('fieldset', { class: 'stack' },
      field(t('每场总库存', 'Units in each sale'), input('total', { inputmode: 'numeric' }), t('含已售出的；留空则不变', 'Sold ones included. Leave empty to keep them'))))));
}
