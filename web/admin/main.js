import { get, needLogin, Refusal } from '../shared/api.js';
import { t } from '../shared/language.js';
import { passwordView } from '../shared/password.js';
import { redirect, startRouter } from '../shared/router.js';
import { chainView, runsChain } from './chain.js';
import { counterView } from './counter.js';
import { dailyView } from './daily.js';
import { detailsView } from './details.js';
import { newShopView } from './new-shop.js';
import { orderView } from './order.js';
import { ordersView } from './orders.js';
import { outboxView } from './outbox.js';
import { paymentsView } from './payments.js';
import { posterView } from './poster.js';
import { reconciliationsView } from './reconciliations.js';
import { refundsView } from './refunds.js';
import { may, roleAt } from './roles.js';
import { saleView } from './sale.js';
import { siteName, showShell, working } from './shell.js';
import { shopsView } from './shops.js';
import { siteRefundsView } from './site-refunds.js';
import { staffView } from './staff.js';
import { statementView } from './statement.js';
import { topUpView } from './top-up.js';
import { editVoucherView, newVoucherView } from './voucher-form.js';
import { vouchersView } from './vouchers.js';

/** @typedef {import('../shared/router.js').View} View */

const forbidden = () => new Refusal('forbidden', t('你的角色不能查看此页', 'Your role does not allow this page'));

/** Each view asks again, so that a change of role shows at once. */
async function whoAmI() {
  needLogin();
  /** @type {Me} */
  const me = await get('user/me');
  working.me = me;
  return me;
}

/**
 * @param {Role} least
 * @param {(place: ShopPlace) => Promise<Child>} view
 * @returns {View}
 */
const atShop = (least, view) => async (place) => {
  const me = await whoAmI();
  /** @type {Shop} */
  const shop = await get(`shop/${place.params.shop}`);
  const role = roleAt(me, shop.id);
  if (role) Object.assign(working, { shop, chain: await runsChain(me, shop) });
  if (!role || !may(role, least)) throw forbidden();
  return view({ ...place, me, shop, role, base: `/shop/${shop.id}` });
};

/**
 * @param {View} view
 * @returns {View}
 */
const forAdmin = (view) => async (place) => {
  if (!(await whoAmI()).admin) throw forbidden();
  return view(place);
};

/** @type {View} */
async function home() {
  const me = await whoAmI();
  // A chain's owner starts at its head, from where its branches are a step away.
  const starts = me.roles.filter(({ headId }) => !me.roles.some(({ shopId, role }) => shopId === headId && role === 'owner'));
  return redirect(!me.admin && starts.length === 1 ? `/shop/${starts[0].shopId}` : '/shops');
}

startRouter({
  name: siteName,
  onShow: showShell,
  routes: {
    '/': home,
    '/shops': async (place) => shopsView(place, await whoAmI()),
    '/shops/new': forAdmin(newShopView),
    '/password': () => whoAmI().then(() => passwordView()),
    '/daily': forAdmin(dailyView),
    '/refunds': forAdmin(siteRefundsView),
    '/outbox': forAdmin(outboxView),
    '/reconciliations': forAdmin(reconciliationsView),
    '/shop/:shop': atShop('cashier', async ({ base, role }) => redirect(`${base}/${role === 'cashier' ? 'counter' : 'vouchers'}`)),
    '/shop/:shop/counter': atShop('cashier', counterView),
    '/shop/:shop/top-up': atShop('cashier', topUpView),
    '/shop/:shop/vouchers': atShop('cashier', vouchersView),
    '/shop/:shop/vouchers/new': atShop('owner', newVoucherView),
    '/shop/:shop/vouchers/:id': atShop('cashier', saleView),
    '/shop/:shop/vouchers/:id/edit': atShop('owner', editVoucherView),
    '/shop/:shop/vouchers/:id/copy': atShop('owner', newVoucherView),
    '/shop/:shop/vouchers/:id/poster': atShop('owner', posterView),
    '/shop/:shop/orders': atShop('owner', ordersView),
    '/shop/:shop/orders/:id': atShop('owner', orderView),
    '/shop/:shop/statement': atShop('owner', statementView),
    '/shop/:shop/payments': atShop('owner', paymentsView),
    '/shop/:shop/refunds': atShop('owner', refundsView),
    '/shop/:shop/staff': atShop('owner', staffView),
    '/shop/:shop/details': atShop('owner', detailsView),
    '/shop/:shop/branches': atShop('owner', chainView),
  },
});
