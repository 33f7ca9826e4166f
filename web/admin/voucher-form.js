import { Refusal, send } from '../shared/api.js';
import { now, wallClock, zone } from '../shared/clock.js';
import { h } from '../shared/dom.js';
import { followAside } from '../shared/follow.js';
import { changed, field, form, input, readWhole, readYuan, row, select, submit, valuesOf } from '../shared/form.js';
import { parseDecimal } from '../shared/format.js';
import { t } from '../shared/language.js';
import { go } from '../shared/router.js';
import { card, heading, toast } from '../shared/ui.js';
import { buyLabel, flashSale, listed, voucherCard, voucherClock } from '../shared/voucher.js';
import { checkMeant, publish } from './publishing.js';
import { loadSale } from './sale.js';

const maxPayMinutes = 365 * 24 * 60;

/** @param {ShopPlace} place */
export async function newVoucherView({ shop, base }) {
  const start = { type: flashSale, beginTime: wallClock(now()), endTime: wallClock(now() + 86_400_000) };
  const editor = voucherForm(start, t('发布', 'Publish'), async (values) => {
    const voucher = /** @type {Voucher} */ ({ ...toAPI(values), shopId: shop.id });
    await checkMeant(voucher, {}, t('仍然发布', 'Publish anyway'));
    const id = await publish(voucher, editor);
    toast(t('已发布', 'Published'));
    await go(`${base}/vouchers/${id}`);
  });
  return [heading(t('发布优惠券', 'New voucher'), { back: `#${base}/vouchers` }), withPreview(editor, start)];
}

/** @param {ShopPlace} place */
export async function editVoucherView(place) {
  const voucher = await loadSale(place);
  const path = `${place.base}/vouchers/${voucher.id}`;
  const editor = voucherForm(voucher, t('保存', 'Save'), async (values) => {
    const changes = toAPI(changed(values, shown));
    await checkMeant(changes, voucher, t('仍然保存', 'Save anyway'));
    await send('PATCH', `voucher/${voucher.id}`, changes);
    toast(t('已保存', 'Saved'));
    if (editor.isConnected) await go(path);
  });
  const shown = valuesOf(editor);
  const note = t('已下的订单保持原有条款。', 'Orders already placed keep their terms.');
  return [heading(t('编辑优惠券', 'Edit voucher'), { back: `#${path}`, note }), withPreview(editor, voucher)];
}

/**
 * @param {Partial<Voucher>} v
 * @param {string} action
 * @param {(values: Values) => unknown} save
 */
function voucherForm(v, action, save) {
  /** @type {(name: 'payValue' | 'actualValue') => HTMLInputElement} */
  const yuan = (name) => input(name, { inputmode: 'decimal', required: true, value: v.id && ((v[name] ?? 0) / 100).toFixed(2) });
  /** @type {(name: 'beginTime' | 'endTime' | 'useBy') => HTMLInputElement} */
  const time = (name) => input(name, { type: 'datetime-local', required: name !== 'useBy', max: '9999-12-31T23:59', value: v[name]?.slice(0, 19).replace(/(T.{5}):00$/, '$1') });
  const inZone = t(`按 ${zone.name} 时间`, `${zone.name} time`);
  const kind = select('type', [[flashSale, t('秒杀券：限时限量，每人一份', 'Flash sale: limited, one each')], [0, t('普通券：不限量', 'Ordinary: no limit')]], v.type);
  const flashFields = h('fieldset', { class: 'card' }, h('legend', {}, t('秒杀', 'Flash sale')),
    !v.id && field(t('库存', 'Units'), input('stock', { inputmode: 'numeric', required: true })),
    row(field(t('开始时间', 'Start time'), time('beginTime'), inZone), field(t('结束时间', 'End time'), time('endTime'), inZone)));
  const showKind = () => { flashFields.hidden = flashFields.disabled = Number(kind.value) !== flashSale; };
  kind.addEventListener('input', showKind);
  showKind();
  return form(save,
    card('',
      !v.id && field(t('类型', 'Kind'), kind),
      field(t('名称', 'Title'), input('title', { required: true, value: v.title })),
      field(t('副标题', 'Subtitle'), input('subTitle', { value: v.subTitle })),
      row(field(t('售价（元）', 'Price (¥)'), yuan('payValue'), t('顾客支付的金额', 'What the buyer pays')),
        field(t('面值（元）', 'Worth (¥)'), yuan('actualValue'), t('到店可抵的金额', 'What it is good for at the shop')))),
    flashFields,
    card(t('使用条款', 'Terms'),
      field(t('使用规则', 'Rules'), h('textarea', { name: 'rules', rows: 3 }, v.rules)),
      row(
        field(t('支付时限（分钟）', 'Minutes to pay'), input('payWithin', { inputmode: 'decimal', value: v.payWithin && Number((v.payWithin / 60).toFixed(2)) }),
          t('留空则一直保留，可到店付款', 'Leave empty to hold orders for paying at the counter')),
        field(t('使用期限', 'Use by'), time('useBy'), t(`${inZone}；到期未用自动退款`, `${inZone}; unused orders are then refunded`)))),
    h('div', { class: 'actions' }, submit(action, 'primary large')));
}

/**
 * Turns what was typed into the API's units. Times go with no zone, which the server reads as the business zone.
 * @param {Values} values
 */
function toAPI(values) {
  /** @type {Record<string, string | number | null>} */
  const body = { ...values };
  for (const name of ['payValue', 'actualValue']) if (name in values) body[name] = readYuan(values, name);
  if ('stock' in values) body.stock = readWhole(values, 'stock');
  if (values.useBy === '') body.useBy = null;
  if ('payWithin' in values) body.payWithin = values.payWithin ? secondsToPay(values.payWithin) : null;
  if (body.payWithin === 0) {
    throw new Refusal('invalid', t(`请输入大于 0、不超过 ${maxPayMinutes} 的分钟数`, `Enter minutes above 0, up to ${maxPayMinutes}`), 'payWithin');
  }
  return body;
}

/**
 * @param {string} typedMinutes
 * @returns {number} 0 if they are not a possible time to pay.
 */
function secondsToPay(typedMinutes) {
  const minutes = (parseDecimal(typedMinutes, 2) ?? 0) / 100;
  return minutes > 0 && minutes <= maxPayMinutes ? Math.round(minutes * 60) : 0;
}

/**
 * @param {HTMLFormElement} editor
 * @param {Partial<Voucher>} saved
 */
function withPreview(editor, saved) {
  const load = async () => {
    const values = valuesOf(editor);
    const time = (/** @type {string} */ name) => (values[name] ? values[name] + zone.offset : undefined);
    /** @type {Voucher} */
    const draft = {
      id: 0, shopId: 0, status: listed, type: Number(values.type ?? saved.type),
      title: values.title || t('优惠券名称', 'The voucher’s title'), subTitle: values.subTitle, rules: values.rules,
      payValue: parseDecimal(values.payValue, 2) ?? 0, actualValue: parseDecimal(values.actualValue, 2) ?? 0,
      stock: saved.stock ?? parseDecimal(values.stock ?? '', 0), payWithin: secondsToPay(values.payWithin),
      beginTime: time('beginTime'), endTime: time('endTime'), useBy: time('useBy'),
    };
    return draft;
  };
  const preview = followAside({ load, draw: (v) => voucherCard(v, h('span', { class: 'button primary' }, buyLabel(v))), clock: voucherClock });
  editor.addEventListener('input', preview.reload);
  return h('div', { class: 'beside' }, editor, h('aside', { class: 'stack' }, h('h2', {}, t('顾客看到的样子', 'What buyers see')), preview.element));
}
