import { t } from '../../shared/language.js';
import { heading } from '../../shared/ui.js';
import { withdrawn } from '../../shared/voucher.js';
import { endingPart } from '../parts/ending.js';
import { loadSale } from './sale.js';
import { whichSale } from './series.js';

/** @param {ShopPlace} place */
export async function withdrawalView(place) {
  const voucher = await loadSale(place);
  const name = [voucher.title, whichSale(voucher)].filter(Boolean).join(' · ');
  const verb = t('下架优惠券', 'Withdraw voucher');
  const effects = () => [
    t('这张券不能再购买、编辑或补货。如果只想暂时停售，请用“暂停”。', 'It can never be bought, edited or restocked again. To stop selling for a while, pause it instead.'),
    ...voucher.seriesId ? [t('只下架本场，系列中的其他场次不变。', 'Only this sale is withdrawn. The others of its series stay.')] : [],
  ];
  return [
    heading(voucher.status === withdrawn ? t('下架进度', 'Withdrawal') : verb, { back: `#${place.base}/vouchers/${voucher.id}`, note: name }),
    await endingPart({ path: `voucher/${voucher.id}/withdraw`, base: place.base, name, verb, word: t('下架', 'withdraw'), effects }),
  ];
}
