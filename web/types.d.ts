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

interface Me { id: number; nickName: string; phone: string; admin: boolean; roles: { shopId: number; shopName: string; role: Role }[] }
interface Person { id: number; nickName: string; phone: string }
interface Staff { userId: number; nickName: string; phone: string; role: Role }
interface ShopType { id: number; name: string }
interface Shop {
  id: number; name: string; typeId: number; images: string; area: string; address: string; x: number; y: number;
  avgPrice: number; score: number; comments: number; openHours: string;
}

interface Voucher {
  id: number; shopId: number; type: number; status: number; title: string; subTitle: string; rules: string;
  payValue: number; actualValue: number; payWithin?: number; useBy?: string; stock?: number; beginTime?: string; endTime?: string;
}
interface StaffVoucher extends Voucher {
  total?: number;
  orders: { unpaid: number; paid: number; redeemed: number; cancelled: number; refunding: number; refunded: number };
}
interface Progress extends StaffVoucher { stepSeconds: number; points: { time: string; orders: number }[] }

interface OrderEvent { move: string; time: string; payType?: number; actorName?: string }
interface OrderPayment { payType: number; transactionId: string; amount: number; status: number; reason?: string; createTime: string }
interface Order {
  id: string; shopId: number; voucherId: number; title: string; payValue: number; actualValue: number; status: number;
  createTime: string; payType?: number; payBy?: string; useBy?: string; useTime?: string;
  shopName?: string; buyer?: Person; events?: OrderEvent[]; payments?: OrderPayment[]; redeemCode?: string;
}
interface Ticket extends Order {
  buyer: Person; redeemable: boolean; toCollect: number; handBack?: number; redemptionId?: number; redeemedBy?: string; undoUntil?: string;
}

interface Entry { id?: number; kind: string; amount: number; balance: number; createTime: string; orderId?: string }
interface Balance { amount: number; entries: Entry[]; total: number }
interface TopUp extends Entry { buyer: Person; cashier: Person }
interface Payment { id: number; orderId: string; payType: number; transactionId: string; amount: number; reason: string; createTime: string }

interface Sum { count: number; amount: number }
interface StatementDay {
  date: string; closed: boolean; orders: number; paid: Sum; redeemed: Sum; refunded: Sum; unused: Sum;
  paidBy: { balance: Sum; alipay: Sum; wechat: Sum; counter: Sum; other?: Sum };
}
interface DailyCount { date: string; issued: number; orders: number; redisDown?: boolean }

declare function SwaggerUIBundle(options: object): unknown;
