// The fields of a logged change, under the names and in the units that the console's forms use.
import { h } from '../../shared/dom.js';
import { count, duration, minute, money } from '../../shared/format.js';
import { t } from '../../shared/language.js';
import { picturesOf } from '../../shared/shop.js';
import { hoursInWords } from '../../shared/terms.js';
import { flashSale, listed, paused, withdrawn } from '../../shared/voucher.js';
import { roleNames } from '../roles.js';
import { scopesInWords } from '../shop/keys.js';

/** @typedef {(value: any, typeNames: Map<number, string>) => string} Writer */

/** A change with more fields than this, such as a new voucher, starts folded. */
const mostUnfolded = 4;

/** @type {(names: Record<string, string>) => Writer} */
const oneOf = (names) => (value) => names[value] ?? String(value);
const yesOrNo = oneOf({ true: t('是', 'Yes'), false: t('否', 'No') });
const numbered = (/** @type {number} */ id) => `#${id}`;

/** @param {string} images */
function pictures(images) {
  const n = picturesOf({ images }).length;
  return t(`${n} 张`, n === 1 ? '1 picture' : `${n} pictures`);
}

/**
 * In the order in which they are shown.
 * @type {Record<string, [label: string, write?: Writer]>}
 */
const known = {
  title: [t('名称', 'Title')],
  name: [t('名称', 'Name')],
  subTitle: [t('副标题', 'Subtitle')],
  type: [t('类型', 'Kind'), (type) => (type === flashSale ? t('秒杀', 'Flash sale') : t('普通券', 'Ordinary voucher'))],
  status: [t('状态', 'Status'), oneOf({ [listed]: t('销售中', 'On sale'), [paused]: t('已暂停', 'Paused'), [withdrawn]: t('已下架', 'Withdrawn') })],
  payValue: [t('售价', 'Price'), money],
  actualValue: [t('面值', 'Worth'), money],
  total: [t('总库存', 'Units in all'), count],
  stock: [t('剩余', 'Units left'), count],
  beginTime: [t('开始时间', 'Start time'), minute],
  endTime: [t('结束时间', 'End time'), minute],
  mode: [t('发售方式', 'Sold by'), oneOf({ race: t('抢购', 'Race'), draw: t('抽签', 'Draw') })],
  waitlist: [t('售罄后候补', 'Waiting list'), yesOrNo],
  waiting: [t('排队人数', 'In line'), count],
  maxCancels: [t('每人最多取消', 'Cancellations for each buyer')],
  limitPerBuyer: [t('每人限购', 'Limit for each buyer')],
  payWithin: [t('支付时限', 'Time to pay'), duration],
  useFrom: [t('首个可用日', 'First day'), minute],
  useBy: [t('使用期限', 'Use by'), minute],
  validDays: [t('有效天数', 'Valid days')],
  useHours: [t('可用时段', 'Hours of use'), (hours) => hours.map(hoursInWords).join(t('；', '; '))],
  closedDates: [t('不可用日期', 'Closed dates')],
  allBranches: [t('所有门店通用', 'Usable at all branches'), yesOrNo],
  rules: [t('使用规则', 'Rules')],
  seriesId: [t('系列', 'Series'), numbered],

  typeId: [t('分类', 'Type'), (id, typeNames) => typeNames.get(id) ?? numbered(id)],
  area: [t('商圈', 'Area')],
  address: [t('地址', 'Address')],
  openHours: [t('营业时间', 'Opening hours')],
  avgPrice: [t('人均', 'Average spend'), (yuan) => money(100 * yuan)],
  x: [t('经度', 'Longitude')],
  y: [t('纬度', 'Latitude')],
  images: [t('图片', 'Pictures'), pictures],
  score: [t('评分', 'Score'), (tenths) => (tenths / 10).toFixed(1)],
  sold: [t('销量', 'Sold'), count],
  comments: [t('评论数', 'Comments'), count],
  headId: [t('所属总店', 'Head shop'), numbered],
  wechatSubMchId: [t('微信支付子商户号', 'WeChat Pay sub-merchant ID')],
  alipayAppAuthTokenEnd: [t('支付宝应用授权令牌', 'Alipay app auth token'), (end) => `…${end}`],
  closeTime: [t('关闭时间', 'Closed on'), minute],

  role: [t('角色', 'Role'), oneOf(roleNames)],
  scopes: [t('权限', 'Allowed to'), scopesInWords],
  topUpLimit: [t('每日充值上限', 'Daily top-up limit'), money],
  end: [t('密钥', 'Key'), (end) => `…${end}`],
  icon: [t('图标地址', 'Icon address')],
  sort: [t('顺序', 'Position')],
  userId: [t('作者', 'Author'), numbered],
  reason: [t('原因', 'Reason')],
};
const order = Object.keys(known);

/**
 * Also for a field that only another release knows.
 * @param {unknown} value
 * @returns {string}
 */
function plainly(value) {
  if (Array.isArray(value)) return value.map(plainly).join(t('、', ', '));
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/**
 * The log outlives accounts, so it keeps no values of a field such as a staff member's name.
 * @param {FieldChange} field
 */
const isWithheld = ({ from, to }) => from === undefined && to === undefined;

/**
 * @param {Change} change
 * @param {Map<number, string>} typeNames
 */
export function fieldsInWords({ action, fields }, typeNames) {
  const shown = fields.filter((field) => action === 'edit' || !isWithheld(field));
  const lines = shown.sort((a, b) => order.indexOf(a.field) - order.indexOf(b.field)).map(({ field, from, to }) => {
    const [label, write = plainly] = known[field] ?? [field];
    const line = (/** @type {Child} */ told) => h('li', {}, h('span', { class: 'muted' }, label), ' ', told);
    if (isWithheld({ field, from, to })) return line(t('已修改', 'changed'));
    const words = (/** @type {unknown} */ value) => (value === undefined ? '' : write(value, typeNames)) || t('无', 'none');
    // What was made, removed or ended has no other side to compare with.
    const compared = action === 'edit' || (from !== undefined && to !== undefined);
    return line(compared ? [words(from), ' → ', h('strong', {}, words(to))] : words(to ?? from));
  });
  const list = h('ul', { class: 'changed' }, lines);
  if (lines.length > mostUnfolded) return h('details', {}, h('summary', {}, t(`${lines.length} 项`, `${lines.length} fields`)), list);
  return lines.length ? list : '–';
}
