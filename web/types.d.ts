// The parts of handler/openapi.yaml that the pages read. Amounts are fen; times are RFC 3339 in the business zone.

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;
type Values = Record<string, string>;
type Tone = 'good' | 'bad' | 'warn' | 'info' | 'plain';
type Role = 'cashier' | 'owner' | 'admin';

/** Where the router is: the path, its :parts, and the query after it. */
interface Place { path: string; params: Values; query: Values }
/** What a console view of one shop is given. */
interface ShopPlace extends Place { me: Me; shop: Shop; role: Role; base: string }

type Channel = 'h5' | 'page' | 'qr' | 'jsapi';
interface PayWay { payType: number; channel: Channel }
interface Meta { time: string; timezone: string; payChannels: PayWay[]; publicUrl?: string; reminders?: boolean; winMessages?: boolean }

interface Me { id: number; nickName: string; phone: string; admin: boolean; roles: { shopId: number; shopName: string; headId?: number; role: Role }[] }
interface Person { id: number; nickName: string; phone: string }
interface Staff { userId: number; nickName: string; phone: string; role: Role }
interface ShopType { id: number; name: string }
interface Shop {
  id: number; name: string; typeId: number; images: string; area: string; address: string; x: number; y: number;
  avgPrice: number; score: number; comments: number; openHours: string; headId?: number;
}

interface Hours { days: number[]; from: string; to: string }
interface Terms {
  rules?: string; limitPerBuyer?: number; useFrom?: string; validDays?: number; useHours?: Hours[]; closedDates?: string[]; allBranches?: boolean;
}
interface Repeat { every: 'day' | 'week'; times: number }
interface Voucher extends Terms {
  id: number; shopId: number; type: number; status: number; title: string; subTitle: string; rules: string; seriesId?: number;
  payValue: number; actualValue: number; payWithin?: number; useBy?: string; stock?: number; beginTime?: string; endTime?: string;
  mode?: 'race' | 'draw'; waitlist?: boolean; maxCancels?: number; waiting?: number;
}
interface Deal extends Voucher { shopName: string }
interface StaffVoucher extends Voucher {
  total?: number; entries?: number;
  orders: { unpaid: number; paid: number; redeemed: number; cancelled: number; refunding: number; refunded: number };
}
interface Progress extends StaffVoucher { stepSeconds: number; points: { time: string; orders: number }[] }

interface LinePlace { state: 'entered' | 'waiting' | 'won' | 'lost'; position?: number; ticket?: string; orderId?: string }
interface MyLine extends LinePlace { voucherId: number; title: string; mode: 'race' | 'draw'; paused?: boolean; joinTime: string }
interface Draw { commitment: string; entries: number; lineUntil: string; seed?: string; digest?: string; drawTime?: string }
interface Reminder { remindTime: string; sent: boolean }

interface OrderEvent { move: string; time: string; payType?: number; actorName?: string; branchName?: string; override?: boolean }
interface OrderPayment { payType: number; transactionId: string; amount: number; status: number; reason?: string; createTime: string }
interface Order extends Terms {
  id: string; shopId: number; voucherId: number; title: string; payValue: number; actualValue: number; status: number;
  createTime: string; payType?: number; payBy?: string; useBy?: string; useTime?: string; unit?: number;
  shopName?: string; buyer?: Person; events?: OrderEvent[]; payments?: OrderPayment[]; redeemCode?: string;
}
interface NotUsable { reason: 'not_yet' | 'closed_date' | 'outside_hours'; next?: string }
interface Ticket extends Order {
  buyer: Person; redeemable: boolean; toCollect: number; handBack?: number; redemptionId?: number; redeemedBy?: string; undoUntil?: string;
  notUsable?: NotUsable; redeemedAt?: string;
}

interface Entry { id?: number; kind: string; amount: number; balance: number; createTime: string; orderId?: string }
interface Balance { amount: number; entries: Entry[]; total: number }
interface TopUp extends Entry { buyer: Person; cashier: Person }
interface Checkout { url?: string; qrImage?: string; jsapi?: object; expireTime?: string }
interface Payment extends OrderPayment {
  id: number; shopId: number; orderId: string; shopName?: string; number?: string; account?: 'site' | 'shop'; sending?: boolean; work?: Work;
}
interface ShopAccounts { wechatSubMchId?: string; alipayAppAuthTokenEnd?: string }
interface Work { shopId: number; kind: string; subject: string; failures: number; failure?: string; dueTime?: string; updateTime: string }

interface Sum { count: number; amount: number }
interface ShopSum extends Sum { shopId: number; shopName: string }
interface StatementDay {
  date: string; closed: boolean; orders: number; paid: Sum; redeemed: Sum; refunded: Sum; unused: Sum;
  paidBy: { balance: Sum; alipay: Sum; wechat: Sum; counter: Sum; free?: Sum; other?: Sum }; redeemedAt?: ShopSum[];
}
interface DailyCount { date: string; issued: number; orders: number; redisDown?: boolean }
interface Reconciliation {
  date: string; payType: number; paid: Sum; refunded: Sum; differenceCount: number; differences: Difference[]; createTime: string;
}
interface Difference {
  kind: string; billed: number; booked: number; shopId?: number; orderId?: string; number?: string; transactionId?: string; why?: string;
}

/** What WeChat adds to the pages that it shows. */
interface Window { WeixinJSBridge?: { invoke(method: string, args: object, done: (reply: { err_msg?: string }) => void): void } }

declare function SwaggerUIBundle(options: object): unknown;
