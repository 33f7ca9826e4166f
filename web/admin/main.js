import { get, needLogin, Refusal } from '../shared/api.js';
import { t } from '../shared/language.js';
import { passwordView } from '../shared/password.js';
import { redirect, startRouter } from '../shared/router.js';
import { shopChangesView, siteChangesView } from './changes/changes.js';
import { counterView } from './counter/counter.js';
import { topUpView } from './counter/top-up.js';
import { balancesView } from './money/balances.js';
import { orderView } from './money/order.js';
import { ordersView } from './money/orders.js';
import { paymentsView } from './money/payments.js';
import { refundsView } from './money/refunds.js';
import { statementView } from './money/statement.js';
import { may, roleAt } from './roles.js';
import { siteName, showShell, working } from './shell.js';
import { chainView, runsChain } from './shop/chain.js';
import { closedNotice, closingView } from './shop/closing.js';
import { detailsView } from './shop/details.js';
import { keysView } from './shop/keys.js';
import { staffView } from './shop/staff.js';
import { adminsView } from './site/admins.js';
import { bansView } from './site/bans.js';
import { blogsView } from './site/blogs.js';
import { categoriesView } from './site/categories.js';
import { dailyView } from './site/daily.js';
import { newShopView } from './site/new-shop.js';
import { outboxView } from './site/outbox.js';
import { reconciliationsView } from './site/reconciliations.js';
import { searchView } from './site/search.js';
import { shopsView } from './site/shops.js';
import { siteRefundsView } from './site/site-refunds.js';
import { siteStatementView } from './site/site-statement.js';
import { posterView } from './vouchers/poster.js';
import { saleView } from './vouchers/sale.js';
import { editVoucherView, newVoucherView } from './vouchers/voucher-form.js';
import { vouchersView } from './vouchers/vouchers.js';
import { withdrawalView } from './vouchers/withdrawal.js';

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
  const at = { ...place, me, shop, role, base: `/shop/${shop.id}` };
  return [closedNotice(at), await view(at)];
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
    '/search': forAdmin(searchView),
    '/bans': forAdmin(bansView),
    '/blogs': forAdmin(blogsView),
    '/admins': forAdmin(adminsView),
    '/categories': forAdmin(categoriesView),
    '/changes': forAdmin(siteChangesView),
    '/statement': forAdmin(siteStatementView),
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
    '/shop/:shop/vouchers/:id/withdraw': atShop('owner', withdrawalView),
    '/shop/:shop/orders': atShop('owner', ordersView),
    '/shop/:shop/orders/:id': atShop('owner', orderView),
    '/shop/:shop/statement': atShop('owner', statementView),
    '/shop/:shop/payments': atShop('owner', paymentsView),
    '/shop/:shop/refunds': atShop('owner', refundsView),
    '/shop/:shop/balances': atShop('owner', balancesView),
    '/shop/:shop/staff': atShop('owner', staffView),
    '/shop/:shop/details': atShop('owner', detailsView),
    '/shop/:shop/branches': atShop('owner', chainView),
    '/shop/:shop/keys': atShop('owner', keysView),
    '/shop/:shop/changes': atShop('owner', shopChangesView),
    '/shop/:shop/details/close': atShop('owner', closingView),
  },
});
