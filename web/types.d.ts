// The names that the pages' JSDoc uses. `npm run lint` generates openapi.d.ts from handler/openapi.yaml.

type Schemas = import('./openapi.d.ts').components['schemas'];

type Meta = Schemas['Meta'];
type PayWay = Meta['payChannels'][number];
type Channel = Schemas['Channel'];

type Me = Schemas['Me'];
type Person = Schemas['Person'];
type Account = Schemas['Account'];
type DeletionBlockers = Schemas['DeletionBlockers'];
type SearchResult = Schemas['SearchResult'];
type Blog = Schemas['Blog'];

type Shop = Schemas['Shop'];
type ShopType = Schemas['ShopType'];
type ShopAccounts = Schemas['ShopAccounts'];
type Staff = Schemas['Staff'];
type ApiKey = Schemas['ApiKey'];
type Change = Schemas['Change'];
type FieldChange = Schemas['FieldChange'];
type Ending = Schemas['Ending'];

type Hours = Schemas['Hours'];
type Terms = Schemas['Terms'];
type Repeat = Schemas['Repeat'];
type Voucher = Schemas['Voucher'];
type Deal = Schemas['Deal'];
type StaffVoucher = Schemas['StaffVoucher'];
type Progress = Schemas['Progress'];

type LinePlace = Schemas['Place'];
type MyLine = Schemas['MyPlace'];
type Draw = Schemas['Draw'];
type Reminder = Schemas['Reminder'];

type Order = Schemas['OrderView'];
type OrderEvent = Schemas['Event'];
type NotUsable = Schemas['NotUsable'];
type Ticket = Schemas['Ticket'];

type Entry = Schemas['Entry'];
type Balance = Schemas['Balance'];
type HeldBalance = Schemas['HeldBalance'];
type TopUp = Schemas['TopUp'];
type Checkout = Schemas['Checkout'];
type Payment = Schemas['ShopPayment'];
type Work = Schemas['Work'];

type Sum = Schemas['Sum'];
type ShopSum = Schemas['ShopSum'];
type StatementDay = Schemas['StatementDay'];
type ShopStatement = Schemas['ShopStatement'];
type DailyCount = Schemas['DailyCount'];
type Reconciliation = Schemas['Reconciliation'];
type Difference = Schemas['Difference'];

// The rest are the pages' own.

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;
type Values = Record<string, string>;
type Tone = 'good' | 'bad' | 'warn' | 'info' | 'plain';
type Role = Schemas['Role'] | 'admin';

/** Where the router is: the path, its :parts, and the query after it. */
interface Place { path: string; params: Values; query: Values }
/** What a console view of one shop is given. */
interface ShopPlace extends Place { me: Me; shop: Shop; role: Role; base: string }

/** What WeChat adds to the pages that it shows. */
interface Window { WeixinJSBridge?: { invoke(method: string, args: object, done: (reply: { err_msg?: string }) => void): void } }

declare function SwaggerUIBundle(options: object): unknown;
