openapi: 3.0.3
info:
  title: voucherd
  version: "1"
  description: |
    Shop vouchers and flash sales. An order ID in a successful reply is a committed row.

    - A reply is `{"success": true, "data": …}` or `{"success": false, "errorMsg": …, "code": …}`.
      A refusal by a rule, or of a value, is **HTTP 200**. Absent values are left out, never null.
    - `errorMsg` is Chinese, or English when `Accept-Language` prefers it. `code` is stable.
    - Order IDs are strings. Other IDs, amounts (fen) and enums are numbers; input also takes them as strings.
    - Times go out as RFC 3339 in the business zone. They come in as RFC 3339, or year first with no zone
      (`2026-11-11 00:00`, `2026/11/11`), which means the business zone. A date alone is that day's start.
      A time that the zone skips is the first instant after the gap, and one that it repeats is the earlier.
      Years run from 1970 to 9999; a time that would fall in the year 10000 in the business zone goes out in UTC.
    - Every GET route answers HEAD too, but for `/upload/blog/delete`.
    - Roles are user, cashier, owner and admin. Each may do what the earlier ones may.
      Someone else's order is `not_found`.
    - A JSON body has at most 64 KiB. Unknown fields in it are ignored, and replies may gain fields.
    - The examples work on the demo's data (`go run .`): with the admin's or the owner's token where a summary names a role, and else with the buyer's.
      What the server makes up, such as an order ID or a code, has to be replaced.
    - With `webhook.url` set, voucherd posts a `Webhook` when an order moves.
servers:
  - url: ./
security:
  - token: []
tags:
  - {name: Buying}
  - {name: Lines}
  - {name: Login}
  - {name: Shops}
  - {name: Vouchers}
  - {name: Counter}
  - {name: Money}
  - {name: Books}
  - {name: Site}
  - {name: Keys}
  - {name: Community}
  - {name: Pictures}
  - {name: Service}
paths:
  /healthz:
    get:
      operationId: checkHealth
      tags: [Service]
      summary: The process is up; touches no store
      security: []
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /readyz:
    get:
      operationId: checkReadiness
      tags: [Service]
      summary: SQL takes writes, or 503; an instance without Redis still sells, and is ready
      security: []
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /meta:
    get:
      operationId: getMeta
      tags: [Service]
      summary: The server's clock, business zone, version, payment gateways and messages
      security: []
      responses:
        "200": {$ref: "#/components/responses/MetaReply"}
        default: {$ref: "#/components/responses/Error"}
  /openapi.yaml:
    get:
      operationId: getOpenAPI
      tags: [Service]
      summary: This document
      security: []
      responses:
        "200": {description: The document., content: {application/yaml: {}}}

  /user/code:
    post:
      operationId: sendLoginCode
      tags: [Login]
      summary: Send a login code
      security: []
      description: |
        The code has 6 digits, lasts 2 minutes, and allows one use and 5 guesses. A phone gets one a minute and
        10 a day; each client address, new phones together, and the site have hourly limits.
        It waits up to 7 s for the SMS provider. If that does not answer, the code may still arrive, and counts.
        Refusals: `invalid_phone` and `rate_limited`, also by the provider's rules; `sms_unavailable`, also for a wrong set-up,
        a blacklisted phone, and while Redis is down. A refusal leaves the phone's earlier code valid.
      parameters:
        - {name: phone, in: query, required: true, example: "13800000001", schema: {$ref: "#/components/schemas/Phone"}}
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /user/login:
    post:
      operationId: logIn
      tags: [Login]
      summary: Log in by code, which creates the user at first login, or by password
      security: []
      description: |
        The token expires after 7 days without use. A phone is allowed 5 wrong passwords in 15 minutes.
        Refusals: `invalid_phone`, `invalid_code`, `invalid_password`, `rate_limited`, `banned`; `sms_unavailable` for a code while Redis is down.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Login"}
            example: {phone: "13800000001", code: "123456"}
      responses:
        "200": {$ref: "#/components/responses/TokenReply"}
        default: {$ref: "#/components/responses/Error"}
  /user/logout:
    post:
      operationId: logOut
      tags: [Login]
      summary: End this login
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /user/me:
    get:
      operationId: getMe
      tags: [Login]
      summary: The user's own account and roles
      responses:
        "200": {$ref: "#/components/responses/MeReply"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: updateMe
      tags: [Login]
      summary: Change the user's nickname or picture
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MeInput"}
            example: {nickName: 小明}
      responses:
        "200": {$ref: "#/components/responses/MeReply"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteMe
      tags: [Login]
      summary: Delete the user's account
      description: |
        Personal data goes. The ID stays, with its orders and money, and shows as 已注销用户. The phone can sign up afresh.
        The refusal `cannot_delete` says in `data` what stands in the way. After a lost reply, send it again: for 7 days that succeeds with the token that deleted the account.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /user/phone:
    put:
      operationId: changePhone
      tags: [Login]
      summary: Change the user's phone
      description: |
        `code` is one that `/user/code` sent to the new phone. The user's other logins end.
        After a lost reply, send it again: it succeeds, whatever the code, if the account has that phone.
        Refusals: `invalid_phone`, `invalid_code`, `rate_limited`, `sms_unavailable`; `invalid` if the phone has an account.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PhoneInput"}
            example: {phone: "13800000002", code: "123456"}
      responses:
        "200": {$ref: "#/components/responses/MeReply"}
        default: {$ref: "#/components/responses/Error"}
  /user/password:
    put:
      operationId: setPassword
      tags: [Login]
      summary: Set or replace the user's password
      description: |
        To replace one, send `oldPassword`, or a `code` from `/user/code`. That ends the user's other logins.
        At most 10 tries an hour. Of two changes at once, one gets `invalid_password`.
        Refusals: `invalid`, `invalid_password`, `invalid_code`, `rate_limited`; `sms_unavailable` for a code while Redis is down.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PasswordInput"}
            example: {password: a long passphrase}
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}

  /shop-type/list:
    get:
      operationId: listShopTypes
      tags: [Shops]
      summary: The categories of shops
      security: []
      responses:
        "200": {$ref: "#/components/responses/ShopTypesReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop-type:
    post:
      operationId: createShopType
      tags: [Shops]
      summary: Add a category (admin)
      description: Names are unique. A site has at most 200 categories.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewShopType"}
            example: {name: 书店 Books, sort: 11}
      responses:
        "200": {$ref: "#/components/responses/IDReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop-type/{id}:
    parameters: [{$ref: "#/components/parameters/pathShopType"}]
    put:
      operationId: updateShopType
      tags: [Shops]
      summary: Change the fields sent of a category (admin)
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ShopTypeInput"}
            example: {sort: 20}
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteShopType
      tags: [Shops]
      summary: Remove a category (admin)
      description: It is `invalid` while a shop has it.
      parameters: [{name: id, in: path, required: true, description: The category's ID., example: 10, schema: {type: integer}}]
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: getShop
      tags: [Shops]
      summary: One shop
      security: []
      responses:
        "200": {$ref: "#/components/responses/ShopReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/of/type:
    get:
      operationId: listShopsOfType
      tags: [Shops]
      summary: Shops of a type
      security: []
      description: With `x` and `y`, only shops within 5 km, nearest first unless `sortBy` is given.
      parameters:
        - {name: typeId, in: query, description: Without it all types match., schema: {type: integer}}
        - {name: sortBy, in: query, schema: {type: string, enum: [comments, score]}}
        - {name: x, in: query, description: Longitude., schema: {type: number}}
        - {name: "y", in: query, description: Latitude., schema: {type: number}}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/ShopsReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/of/name:
    get:
      operationId: searchShops
      tags: [Shops]
      summary: Shops whose name holds a text
      description: It ignores case, width, accents and invisible characters.
      security: []
      parameters:
        - {name: name, in: query, description: Empty matches all., schema: {type: string, maxLength: 128}}
        - {name: closed, in: query, description: Lists closed shops too., schema: {type: boolean}}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/ShopsReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop:
    post:
      operationId: createShop
      tags: [Shops]
      summary: Create a shop (admin)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewShop"}
            example: {name: 巷口书店 Corner Books, typeId: 1, address: 演示路 20 号, x: 120.15, "y": 30.32}
      responses:
        "200": {$ref: "#/components/responses/IDReply"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: updateShop
      tags: [Shops]
      summary: Change the fields sent (owner)
      description: Only an admin may change `score`, `sold` and `comments`, or send the shop's accounts at the gateways.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ShopEdit"}
            example: {id: 1, openHours: "09:30-22:00"}
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/branches:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listBranches
      tags: [Shops]
      summary: The open shops whose `headId` is this one, oldest first
      security: []
      responses:
        "200": {$ref: "#/components/responses/ShopsReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/accounts:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: getShopAccounts
      tags: [Shops]
      summary: The shop's own accounts at the gateways (admin)
      responses:
        "200": {$ref: "#/components/responses/ShopAccountsReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/staff:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listStaff
      tags: [Shops]
      summary: The shop's staff (owner)
      responses:
        "200": {$ref: "#/components/responses/StaffListReply"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: putStaff
      tags: [Shops]
      summary: Give a phone's user a role (owner)
      description: Returns the user's ID. They need not have logged in yet. A shop has at most 500 staff.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/StaffInput"}
            example: {phone: "13800000003", role: cashier, name: 小王, topUpLimit: 100000}
      responses:
        "200": {$ref: "#/components/responses/IDReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/staff/{userId}:
    parameters:
      - {$ref: "#/components/parameters/pathShop"}
      - {$ref: "#/components/parameters/userId"}
    delete:
      operationId: removeStaff
      tags: [Shops]
      summary: Take a user off the staff (owner)
      description: Only an admin may remove the last owner.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/close:
    parameters: [{name: id, in: path, required: true, description: The shop's ID., example: 10, schema: {type: integer}}]
    get:
      operationId: getShopClosing
      tags: [Shops]
      summary: What closing the shop would touch, or how far it is (owner)
      responses:
        "200": {$ref: "#/components/responses/EndingReply"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: closeShop
      tags: [Shops]
      summary: Close the shop for good (owner)
      description: |
        It withdraws all the shop's vouchers. The shop leaves lists, searches and deals, and refuses new vouchers and positive top-ups with `shop_closed`.
        Its books stay open to its owners, who pay balances back by hand and record that with negative top-ups. Repeating it is harmless.
        Buyers see the reason. A head shop's branches stay open.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Reason"}
            example: {reason: The lease has ended.}
      responses:
        "200": {$ref: "#/components/responses/EndingReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/keys:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listApiKeys
      tags: [Keys]
      summary: The shop's API keys (owner)
      responses:
        "200": {$ref: "#/components/responses/ApiKeysReply"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createApiKey
      tags: [Keys]
      summary: Make an API key (owner)
      description: |
        Only its hash is stored, so this reply is the one place that shows it. A shop has at most 20 keys (`limit_reached`).
        Names are unique within a shop, so a repeat after a lost reply is `invalid`: revoke that key, and make another.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ApiKeyInput"}
            example: {name: Till 2, scopes: [redeem, top-up], topUpLimit: 100000}
      responses:
        "200": {$ref: "#/components/responses/NewApiKeyReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/keys/{keyId}:
    parameters: [{$ref: "#/components/parameters/pathShop"}, {$ref: "#/components/parameters/keyId"}]
    delete:
      operationId: revokeApiKey
      tags: [Keys]
      summary: Revoke an API key (owner)
      description: It stops working at once, on every instance. Repeating it is harmless.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}

  /voucher/list/{shopId}:
    parameters:
      - {name: shopId, in: path, required: true, example: 1, schema: {type: integer}}
    get:
      operationId: listVouchers
      tags: [Vouchers]
      summary: A shop's listed vouchers
      security: []
      description: |
        At most 200, oldest first. An edit shows at once, and `stock` is at most a second old.
        A branch also lists its head shop's vouchers that have `allBranches`. Their `shopId` is the head's.
      responses:
        "200": {$ref: "#/components/responses/VouchersReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/deals:
    get:
      operationId: listDeals
      tags: [Vouchers]
      summary: The running and coming flash sales of all shops
      security: []
      description: |
        Running sales come first, the one that closes soonest leading and the sold-out ones last. Coming sales follow, the next one first.
        It reaches 500 of each. An edit shows at once, and the rest is at most a second old.
      parameters:
        - {name: phase, in: query, description: Only one of the two kinds., schema: {type: string, enum: [running, coming]}}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/DealsReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher:
    post:
      operationId: publishVoucher
      tags: [Vouchers]
      summary: Publish an ordinary voucher (owner)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewVoucher"}
            example: {shopId: 1, title: 20元代金券, payValue: 1800, actualValue: 2000, validDays: 30}
      responses:
        "200": {$ref: "#/components/responses/IDReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/seckill:
    post:
      operationId: publishSale
      tags: [Vouchers]
      summary: Publish a flash sale (owner)
      description: With `repeat`, `data` is the first sale's ID.
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewSale"}
            example: {shopId: 1, title: 半价面, payValue: 1500, actualValue: 3000, stock: 100, payWithin: 900,
              beginTime: "2025-01-01T10:00:00+08:00", endTime: "2099-01-01T10:00:00+08:00"}
      responses:
        "200": {$ref: "#/components/responses/IDReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}:
    parameters: [{$ref: "#/components/parameters/pathVoucher"}]
    get:
      operationId: getVoucher
      tags: [Vouchers]
      summary: One listed voucher
      security: []
      responses:
        "200": {$ref: "#/components/responses/VoucherReply"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: updateVoucher
      tags: [Vouchers]
      summary: Change the fields sent; pause or list (owner)
      description: "`stock` is ignored. Orders already placed keep their terms."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/VoucherInput"}
            example: {subTitle: 每人限购一份, useBy: null}
      responses:
        "200": {$ref: "#/components/responses/VoucherReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/series:
    parameters: [{name: id, in: path, required: true, description: The voucher's ID., example: 32, schema: {type: integer}}]
    patch:
      operationId: updateSeries
      tags: [Vouchers]
      summary: Change or pause this sale and all later ones of its series (owner)
      description: All change, or none; withdrawn ones are passed over. `beginTime` and `endTime` are this sale's. Each later one gets the same times of day, and stays as many days after it.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SeriesInput"}
            example: {payValue: 7500, total: 120}
      responses:
        "200": {$ref: "#/components/responses/VouchersReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/qr:
    parameters: [{$ref: "#/components/parameters/pathVoucher"}]
    get:
      operationId: getVoucherQR
      tags: [Vouchers]
      summary: A QR image of the address of the voucher's page
      security: []
      description: "The address is `public_url`, or else the request's own host, and then `/app/#/voucher/ID`. A paused voucher has one too."
      responses:
        "200":
          description: The image, or a refusal.
          content:
            image/png: {}
            application/json: {schema: {$ref: "#/components/schemas/Refusal"}}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/reminder:
    parameters: [{name: id, in: path, required: true, description: The voucher's ID., example: 33, schema: {type: integer}}]
    put:
      operationId: setReminder
      tags: [Vouchers]
      summary: Ask for an SMS five minutes before the sale opens
      description: |
        Repeating it is harmless. The reminder follows an edit of `beginTime`, and a buyer gets at most one for a sale.
        Refusals: `sms_unavailable` unless `/meta` has `reminders`; `wrong_state` once the sale has opened; `ended`; `not_on_sale` while
        it is paused; `rate_limited` after 50 new reminders in a day; `invalid` for an ordinary voucher; `not_found`.
      responses:
        "200": {$ref: "#/components/responses/ReminderReply"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: getReminder
      tags: [Vouchers]
      summary: The caller's reminder of the sale
      description: "`not_found` if there is none."
      responses:
        "200": {$ref: "#/components/responses/ReminderReply"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteReminder
      tags: [Vouchers]
      summary: Take the reminder back
      description: It also succeeds if there is none. One that is `sent` still arrives.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/calendar:
    parameters: [{$ref: "#/components/parameters/pathVoucher"}]
    get:
      operationId: getSaleCalendar
      tags: [Vouchers]
      summary: An iCalendar file with the sale's opening, and an alarm five minutes before
      security: []
      description: "A paused sale is `not_found`, and an ordinary voucher `invalid`. The link in it starts with `public_url`, or else the request's own host."
      parameters:
        - {name: lang, in: query, description: "Without it, `Accept-Language` decides.", schema: {type: string, enum: [zh, en]}}
      responses:
        "200":
          description: The file, or a refusal.
          content:
            text/calendar: {}
            application/json: {schema: {$ref: "#/components/schemas/Refusal"}}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/stock:
    parameters: [{$ref: "#/components/parameters/pathVoucher"}]
    post:
      operationId: restock
      tags: [Vouchers]
      summary: Add units, or withdraw unsold ones (owner)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Restock"}
            example: {delta: 50}
      responses:
        "200": {$ref: "#/components/responses/VoucherReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/withdraw:
    parameters: [{name: id, in: path, required: true, description: The voucher's ID., example: 31, schema: {type: integer}}]
    get:
      operationId: getWithdrawal
      tags: [Vouchers]
      summary: What withdrawing the voucher would touch, or how far it is (owner)
      responses:
        "200": {$ref: "#/components/responses/EndingReply"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: withdrawVoucher
      tags: [Vouchers]
      summary: Withdraw the voucher for good (owner)
      description: |
        Selling stops at once, and its line ends. In the background, unpaid orders are cancelled and unused ones refunded.
        The voucher gets `status` 3: buying it is `not_on_sale`, and editing or restocking it is `wrong_state`. Repeating it is harmless.
        Buyers see the reason.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Reason"}
            example: {reason: The price was wrong.}
      responses:
        "200": {$ref: "#/components/responses/EndingReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/progress:
    parameters: [{$ref: "#/components/parameters/pathVoucher"}]
    get:
      operationId: getProgress
      tags: [Vouchers]
      summary: A voucher with its orders over time (cashier)
      security: [{token: []}, {apiKey: []}]
      responses:
        "200": {$ref: "#/components/responses/ProgressReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/vouchers:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listShopVouchers
      tags: [Vouchers]
      summary: All the shop's vouchers with their orders by status (cashier)
      security: [{token: []}, {apiKey: []}]
      description: Newest first. `size` is 100 by default.
      parameters:
        - name: sort
          in: query
          description: "`running` lists running sales, then ordinary vouchers, coming sales, paused vouchers and those that have ended."
          schema: {type: string}
        - {name: seriesId, in: query, description: Only the sales of one series., schema: {type: integer}}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/StaffVouchersReply"}
        default: {$ref: "#/components/responses/Error"}

  /voucher/{id}/line:
    parameters: [{name: id, in: path, required: true, description: The voucher's ID., example: 41, schema: {type: integer}}]
    put:
      operationId: joinLine
      tags: [Lines]
      summary: Join a sold-out sale's waiting list, or enter a draw
      description: |
        Harmless to repeat: a buyer who has entered, is waiting, or still holds the order that they won gets that place back.
        Anyone else joins a waiting list at the back. A draw takes one entry from each buyer, from `beginTime` to `endTime`.
        Refusals: `invalid` (the sale has no line), `not_on_sale`, `not_started`, `ended`, `not_sold_out` (buy instead),
        `quota_exceeded` (2,000,000 places), `already_ordered`, `limit_reached`, `too_many_cancels`.
      parameters:
        - name: after
          in: query
          description: The order that the buyer won from this waiting list, if they now want a further unit.
          schema: {type: string}
      responses:
        "200": {$ref: "#/components/responses/PlaceReply"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: getPlace
      tags: [Lines]
      summary: The caller's place, or not_found
      description: It answers while the sale is paused too.
      responses:
        "200": {$ref: "#/components/responses/PlaceReply"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: leaveLine
      tags: [Lines]
      summary: Leave the line
      description: |
        It succeeds for a buyer who is not in line too. If their turn came first, nothing changes and `data` is what they won.
        Between a draw's close and its result the answer is `busy`. A buyer may leave 30 times an hour.
      responses:
        "200": {$ref: "#/components/responses/LeftReply"}
        default: {$ref: "#/components/responses/Error"}
  /line/of/me:
    get:
      operationId: listMyPlaces
      tags: [Lines]
      summary: The caller's places in all lines, the last joined first
      parameters: [{$ref: "#/components/parameters/current"}, {$ref: "#/components/parameters/size"}]
      responses:
        "200": {$ref: "#/components/responses/MyPlacesReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/draw:
    parameters: [{name: id, in: path, required: true, description: The voucher's ID., example: 43, schema: {type: integer}}]
    get:
      operationId: getDraw
      tags: [Lines]
      summary: A draw's commitment, and afterwards its seed
      security: []
      responses:
        "200": {$ref: "#/components/responses/DrawReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher/{id}/draw/tickets:
    parameters: [{name: id, in: path, required: true, description: The voucher's ID., example: 43, schema: {type: integer}}]
    get:
      operationId: listDrawTickets
      tags: [Lines]
      summary: All tickets in drawn order, or not_drawn
      security: []
      description: The order is by ascending hex HMAC-SHA256, with the seed as key and `digest + ":" + ticket` as message. The list never changes.
      responses:
        "200":
          description: A ticket on each line, or a refusal.
          content:
            text/plain: {}
            application/json: {schema: {$ref: "#/components/schemas/Refusal"}}
        default: {$ref: "#/components/responses/Error"}

  /voucher-order/seckill/{id}:
    parameters: [{$ref: "#/components/parameters/pathVoucher"}]
    post:
      operationId: buyInSale
      tags: [Buying]
      summary: Buy in a flash sale
      description: |
        Answers within 1.5 s, and with an ID only after the commit. Refusals, in the order of the checks:
        `by_draw`, `already_ordered` (`data` is the order's ID), `limit_reached`, `too_many_cancels`, `not_on_sale`, `not_started`, `ended`, `sold_out`, `price_changed`.
        A buyer who holds no order may hear why the sale is closed in place of `limit_reached` or `too_many_cancels`.
        While anyone waits in line, the sale is `sold_out` whatever its stock.
        After `order_pending`, a 503 or no reply, ask again for the same unit: that never gives a second order of it, and tells the truth.
        If the buyer may have cancelled meanwhile, look at `/voucher-order/of/me?voucherId=` first.
      parameters:
        - {$ref: "#/components/parameters/payValue"}
        - name: unit
          in: query
          description: Which of the buyer's units this is, from 1 to `limitPerBuyer`. Each unit is an order of its own.
          schema: {type: integer, minimum: 1, default: 1}
      responses:
        "200": {$ref: "#/components/responses/OrderIDReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order:
    post:
      operationId: buyVoucher
      tags: [Buying]
      summary: Buy an ordinary voucher
      description: Any number of times, up to 600 a minute. Send a key, so that asking again after `order_pending` makes no second order.
      parameters: [{$ref: "#/components/parameters/key"}, {$ref: "#/components/parameters/payValue"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Purchase"}
            example: {voucherId: 2}
      responses:
        "200": {$ref: "#/components/responses/OrderIDReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order/of/me:
    get:
      operationId: listMyOrders
      tags: [Buying]
      summary: The user's orders, newest first
      description: Pages reach the latest 10,000.
      parameters:
        - {name: voucherId, in: query, schema: {type: integer}}
        - {name: shopId, in: query, schema: {type: integer}}
        - {$ref: "#/components/parameters/status"}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/OrderViewsReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order/{id}:
    parameters: [{$ref: "#/components/parameters/pathOrder"}]
    get:
      operationId: getOrder
      tags: [Buying]
      summary: One order with its history and its gateway payments (its buyer, owner)
      security: [{token: []}, {apiKey: []}]
      responses:
        "200": {$ref: "#/components/responses/OrderViewReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order/{id}/qr:
    parameters: [{$ref: "#/components/parameters/pathOrder"}]
    get:
      operationId: getOrderQR
      tags: [Buying]
      summary: The redeem code as a QR image (its buyer)
      responses:
        "200":
          description: The image, or a refusal.
          content:
            image/png: {}
            application/json: {schema: {$ref: "#/components/schemas/Refusal"}}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order/{id}/pay:
    parameters: [{$ref: "#/components/parameters/pathOrder"}]
    post:
      operationId: payOrder
      tags: [Buying]
      summary: Pay from the balance at that shop (its buyer)
      description: "Refusals: `insufficient_balance`, `wrong_state`. A free order is paid already; this succeeds and changes nothing."
      responses:
        "200": {$ref: "#/components/responses/OrderReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order/{id}/checkout:
    parameters: [{$ref: "#/components/parameters/pathOrder"}]
    post:
      operationId: startCheckout
      tags: [Buying]
      summary: Start paying an unpaid order at a gateway (its buyer)
      description: |
        `/meta` lists the ways to pay. `h5` and `page` give a `url` to go to, which leads back to the order's page; WeChat's needs a Referer.
        `qr` gives a `qr` to show. `jsapi` without a valid `code` gives a `url`, from which the browser comes back with one; with it, `jsapi`.
        Asking again gives the same checkout while that has over a minute left. Read the order to learn that it is paid.
        It waits up to 5 s for the gateway. An order may have 30 checkouts, and a buyer may ask 30 times a minute.
        Refusals: `invalid`, `wrong_state`, `gateway_unavailable`, `rate_limited`, `quota_exceeded`.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CheckoutInput"}
            example: {payType: 3, channel: qr}
      responses:
        "200": {$ref: "#/components/responses/CheckoutReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order/{id}/checkout/check:
    parameters: [{$ref: "#/components/parameters/pathOrder"}]
    post:
      operationId: checkCheckout
      tags: [Buying]
      summary: Say that the buyer is back from the gateway (its buyer)
      description: The gateway is then asked at once, rather than within 15 s. Call it once, and go on reading the order. It counts against the same limit as checkouts.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/pathOrder"}]
    post:
      operationId: cancelOrder
      tags: [Buying]
      summary: Cancel an unpaid order (its buyer, owner)
      responses:
        "200": {$ref: "#/components/responses/OrderReply"}
        default: {$ref: "#/components/responses/Error"}
  /voucher-order/{id}/refund:
    parameters: [{$ref: "#/components/parameters/pathOrder"}]
    post:
      operationId: refundOrder
      tags: [Buying]
      summary: Refund a paid order (its buyer, owner)
      description: A balance gets its money at once. Gateway money becomes a refund owed, and the order is refunding until that has gone back.
      responses:
        "200": {$ref: "#/components/responses/OrderReply"}
        default: {$ref: "#/components/responses/Error"}

  /payment/notify:
    post:
      operationId: notifyPayment
      tags: [Money]
      summary: An adapter's word that money came in or went back
      security: []
      description: |
        Signed to the Standard Webhooks scheme with `payment.secret`; a bad signature or a stale timestamp is 401.
        A payment that cannot pay its order becomes a refund owed, and still succeeds. A repeat has no further effect.
      parameters:
        - {name: webhook-id, in: header, required: true, example: msg_1, schema: {type: string}}
        - {name: webhook-timestamp, in: header, required: true, example: "1794326400", schema: {type: string}}
        - {name: webhook-signature, in: header, required: true, example: "v1,c2lnbmF0dXJl", schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Notification"}
            example: {type: paid, orderId: "639208137362309121", transactionId: "4200000000000000000000000001", amount: 4500, payType: 3}
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /payment/wechat/notify:
    post:
      operationId: notifyWeChatPayment
      tags: [Money]
      summary: WeChat Pay's notification, in its own format
      security: []
      requestBody: {required: true, content: {application/json: {}}}
      responses:
        "204": {description: "Recorded, now or before."}
        default: {$ref: "#/components/responses/Error"}
  /payment/alipay/notify:
    post:
      operationId: notifyAlipayPayment
      tags: [Money]
      summary: Alipay's notification, in its own format
      security: []
      requestBody: {required: true, content: {application/x-www-form-urlencoded: {}}}
      responses:
        "200": {description: "`success`: recorded, now or before.", content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Error"}
  /payment/return/{id}:
    parameters: [{$ref: "#/components/parameters/pathOrder"}]
    get:
      operationId: returnFromGateway
      tags: [Money]
      summary: Where a gateway sends the buyer's browser back to
      security: []
      description: It changes nothing, and leads to `app/#/orders/{id}?from=gateway`, with WeChat's `code` if there is one.
      parameters: [{name: code, in: query, schema: {type: string}}]
      responses:
        "302": {description: To the order's page.}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/balance:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: getBalance
      tags: [Money]
      summary: The user's balance at the shop, with a page of its ledger
      parameters: [{$ref: "#/components/parameters/current"}, {$ref: "#/components/parameters/size"}]
      responses:
        "200": {$ref: "#/components/responses/BalanceReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/balances:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listBalances
      tags: [Money]
      summary: The prepaid balances that the shop holds, largest first (owner)
      security: [{token: []}, {apiKey: []}]
      parameters:
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
        - {$ref: "#/components/parameters/format"}
      responses:
        "200": {$ref: "#/components/responses/HeldBalancesReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/top-up:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    post:
      operationId: topUp
      tags: [Money]
      summary: Add to a buyer's balance (cashier)
      security: [{token: []}, {apiKey: []}]
      description: |
        The buyer must have an account. Only an owner may send a negative amount, to correct one.
        Beyond the caller's `topUpLimit` for the business day it is `limit_reached`. A closed shop refuses a positive amount with `shop_closed`.
      parameters:
        - {name: Idempotency-Key, in: header, required: true, example: till-1-receipt-1001, schema: {type: string, maxLength: 255}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TopUpInput"}
            example: {phone: "10000000004", amount: 5000}
      responses:
        "200": {$ref: "#/components/responses/TopUpReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/top-ups:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listTopUps
      tags: [Money]
      summary: Top-ups with who made each, newest first (cashier)
      security: [{token: []}, {apiKey: []}]
      parameters:
        - {name: cashierId, in: query, description: Negative for an API key., schema: {type: integer}}
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/TopUpsReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/payments:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: searchPayments
      tags: [Money]
      summary: The money that came through gateways, newest first (owner)
      security: [{token: []}, {apiKey: []}]
      parameters:
        - {name: transactionId, in: query, description: "One payment. Spaces and the CSV's `=\"…\"` are fine.", schema: {type: string}}
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
        - {$ref: "#/components/parameters/format"}
      responses:
        "200": {$ref: "#/components/responses/PaymentSearchReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/refunds-owed:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listRefundsOwed
      tags: [Money]
      summary: Gateway money still to be sent back, oldest first (owner)
      security: [{token: []}, {apiKey: []}]
      parameters: [{$ref: "#/components/parameters/current"}, {$ref: "#/components/parameters/size"}]
      responses:
        "200": {$ref: "#/components/responses/PaymentsReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/refunds-owed/{paymentId}/sent:
    parameters:
      - {$ref: "#/components/parameters/pathShop"}
      - {name: paymentId, in: path, required: true, example: 1, schema: {type: integer}}
    post:
      operationId: markRefundSent
      tags: [Money]
      summary: Say that a refund was sent (owner)
      description: It is `wrong_state` for one that voucherd is `sending`.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/refunds:
    get:
      operationId: listSiteRefunds
      tags: [Money]
      summary: All shops' refunds that have not gone back yet, and why; oldest first (admin)
      parameters: [{$ref: "#/components/parameters/current"}, {$ref: "#/components/parameters/size"}]
      responses:
        "200": {$ref: "#/components/responses/PaymentsReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/reconciliations:
    get:
      operationId: listReconciliations
      tags: [Money]
      summary: How each day's bills compared with the payments, newest first (admin)
      parameters: [{$ref: "#/components/parameters/current"}, {$ref: "#/components/parameters/size"}]
      responses:
        "200": {$ref: "#/components/responses/ReconciliationsReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/outbox:
    get:
      operationId: listFailedWork
      tags: [Service]
      summary: Background work that gave up, oldest first (admin)
      parameters: [{$ref: "#/components/parameters/current"}, {$ref: "#/components/parameters/size"}]
      responses:
        "200": {$ref: "#/components/responses/WorkListReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/outbox/retry:
    post:
      operationId: retryWork
      tags: [Service]
      summary: Try a piece of background work again now (admin)
      description: For work that has been done meanwhile, it succeeds and changes nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WorkKey"}
            example: {shopId: 0, kind: reconcile_wechat, subject: "2026-11-11"}
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}

  /shop/{id}/redeem/preview:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    post:
      operationId: previewRedemption
      tags: [Counter]
      summary: See what a code is worth, or list a phone's unpaid and free orders (cashier)
      security: [{token: []}, {apiKey: []}]
      description: After 10 wrong codes in a minute, a cashier is `rate_limited` for the rest of it.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CounterInput"}
            example: {phone: "10000000004"}
      responses:
        "200": {$ref: "#/components/responses/PreviewReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/redeem:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    post:
      operationId: redeem
      tags: [Counter]
      summary: Redeem an order (cashier)
      security: [{token: []}, {apiKey: []}]
      description: |
        An unpaid order needs `"collected": true`, and may be named by `orderId`, as may a free one. Any other needs its `code`.
        A second redemption is `wrong_state`, which says when and by whom the first was made.
        Outside the order's terms it is `not_usable_now`, unless an owner sends `"override": true`.
        A branch also redeems its head shop's orders that have `allBranches`; a closed one refuses them with `shop_closed`.
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CounterInput"}
            example: {code: "123456789012"}
      responses:
        "200": {$ref: "#/components/responses/TicketReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/redeem/undo:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    post:
      operationId: undoRedemption
      tags: [Counter]
      summary: Undo a redemption (cashier)
      security: [{token: []}, {apiKey: []}]
      description: |
        A cashier has 10 minutes. An owner who gives a `reason` may undo at any time, and with `refund` gives the money back too.
        A head shop's order is refunded only at the head's counter. An order whose voucher is withdrawn ends with the undo.
        Send the `redemptionId` that the cashier saw. If the order has been redeemed again since, that is `wrong_state`.
        Without it, whichever redemption stands is undone. In a chain, only the counter that made it can undo it, or an owner at the head's counter.
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CounterInput"}
            example: {orderId: "639208137362309121", reason: The wrong code was scanned.}
      responses:
        "200": {$ref: "#/components/responses/TicketReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/redemptions:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listRedemptions
      tags: [Counter]
      summary: The redemptions that can still be undone, newest first (cashier)
      security: [{token: []}, {apiKey: []}]
      description: Of this counter's latest 50.
      responses:
        "200": {$ref: "#/components/responses/TicketsReply"}
        default: {$ref: "#/components/responses/Error"}
  /attempts/close:
    post:
      operationId: closeAttempt
      tags: [Money]
      summary: Learn what became of a request with an Idempotency-Key, without sending it again
      security: [{token: []}, {apiKey: []}]
      description: |
        The answer is final: if no request with the key has succeeded, the key is used up, and one that
        arrives later is `invalid`. A user can close only their own keys, 600 times an hour.
        So can an API key with the scope `redeem` or `top-up`.
      parameters:
        - {name: Idempotency-Key, in: header, required: true, description: The key of that request., example: till-1-receipt-1001, schema: {type: string, maxLength: 255}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Attempt"}
            example: {action: buy, shopId: 1}
      responses:
        "200": {$ref: "#/components/responses/OutcomeReply"}
        default: {$ref: "#/components/responses/Error"}

  /shop/{id}/orders:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: searchOrders
      tags: [Books]
      summary: Search the shop's orders, newest first (owner)
      security: [{token: []}, {apiKey: []}]
      parameters:
        - {name: orderId, in: query, description: "One order. Spaces, full-width digits and the CSV's `=\"…\"` are fine.", schema: {type: string}}
        - {name: voucherId, in: query, schema: {type: integer}}
        - {name: phone, in: query, schema: {$ref: "#/components/schemas/Phone"}}
        - {$ref: "#/components/parameters/status"}
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
        - {$ref: "#/components/parameters/format"}
      responses:
        "200": {$ref: "#/components/responses/OrderSearchReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/statement:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: getStatement
      tags: [Books]
      summary: The books for each business day, oldest first (owner)
      security: [{token: []}, {apiKey: []}]
      description: The last 30 days by default, and at most 366. A chain's CSV ends with two columns for each shop in `redeemedAt`.
      parameters: [{$ref: "#/components/parameters/from"}, {$ref: "#/components/parameters/to"}, {$ref: "#/components/parameters/format"}]
      responses:
        "200": {$ref: "#/components/responses/StatementReply"}
        default: {$ref: "#/components/responses/Error"}
  /shop/{id}/changes:
    parameters: [{$ref: "#/components/parameters/pathShop"}]
    get:
      operationId: listShopChanges
      tags: [Books]
      summary: Who changed what at the shop, newest first (owner)
      description: Pages reach the latest 10,000.
      parameters:
        - {$ref: "#/components/parameters/subject"}
        - {$ref: "#/components/parameters/subjectId"}
        - {$ref: "#/components/parameters/actorId"}
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/ChangesReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/changes:
    get:
      operationId: listSiteChanges
      tags: [Books]
      summary: Who changed what on the site, newest first (admin)
      description: Pages reach the latest 10,000.
      parameters:
        - {name: shopId, in: query, schema: {type: integer}}
        - {$ref: "#/components/parameters/subject"}
        - {$ref: "#/components/parameters/subjectId"}
        - {$ref: "#/components/parameters/actorId"}
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/ChangesReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/statement:
    get:
      operationId: getSiteStatement
      tags: [Books]
      summary: The books of all shops, by day or by shop (admin)
      description: The last 30 days by default, and at most 366. Only the rows by shop are paged; the CSV has all of them.
      parameters:
        - {name: by, in: query, schema: {type: string, enum: [day, shop], default: day}}
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
        - {$ref: "#/components/parameters/format"}
      responses:
        "200": {$ref: "#/components/responses/SiteStatementReply"}
        default: {$ref: "#/components/responses/Error"}
  /stats/daily:
    get:
      operationId: listDailyCounts
      tags: [Books]
      summary: Each day's Redis counter beside SQL's count (admin)
      description: The last 30 days by default, and at most 366.
      parameters: [{$ref: "#/components/parameters/from"}, {$ref: "#/components/parameters/to"}]
      responses:
        "200": {$ref: "#/components/responses/DailyCountsReply"}
        default: {$ref: "#/components/responses/Error"}

  /site/search:
    get:
      operationId: searchSite
      tags: [Site]
      summary: Find a person, with their orders, payments and balances at all shops (admin)
      description: Send `q` or `userId`. Only whole values match. If nothing is found, the lists are empty. Pages reach 10,000 orders.
      parameters:
        - {name: q, in: query, description: "A phone, order ID, transaction ID, merchant order number or refund number, as typed or pasted.", example: "10000000004", schema: {type: string, maxLength: 256}}
        - {name: userId, in: query, schema: {type: integer}}
        - {$ref: "#/components/parameters/current"}
        - {name: size, in: query, description: Orders on a page; more than 100 counts as 100., schema: {type: integer, default: 20}}
      responses:
        "200": {$ref: "#/components/responses/SearchResultReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/admins:
    get:
      operationId: listAdmins
      tags: [Site]
      summary: The first 1,000 admins (admin)
      responses:
        "200": {$ref: "#/components/responses/AccountsReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/admins/{userId}:
    parameters: [{$ref: "#/components/parameters/userId"}]
    put:
      operationId: addAdmin
      tags: [Site]
      summary: Make a user an admin (admin)
      description: Repeating it is harmless. A banned user is `invalid`.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: removeAdmin
      tags: [Site]
      summary: Remove an admin (admin)
      description: Repeating it is harmless. Removing the last one is `invalid`.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/bans:
    get:
      operationId: listBans
      tags: [Site]
      summary: The banned users (admin)
      parameters:
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/AccountPageReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/bans/{userId}:
    parameters: [{name: userId, in: path, required: true, example: 5, schema: {type: integer}}]
    put:
      operationId: banUser
      tags: [Site]
      summary: Ban a user (admin)
      description: |
        Their logins end at once on every instance, new ones are refused with `banned`, and they leave all lines. Their orders and money stay.
        Repeating it is harmless. Banning an admin is `invalid`. Only admins see the reason, and the change log keeps it for good.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Reason"}
            example: {reason: Buys with a script.}
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: unbanUser
      tags: [Site]
      summary: Lift a ban (admin)
      description: Repeating it is harmless.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /site/blogs:
    get:
      operationId: searchBlogs
      tags: [Site]
      summary: Find blogs, newest first (admin)
      parameters:
        - {name: q, in: query, description: "Part of a title, or a blog's ID.", schema: {type: string}}
        - {name: userId, in: query, description: The author., schema: {type: integer}}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/BlogPageReply"}
        default: {$ref: "#/components/responses/Error"}

  /user/{id}:
    parameters: [{$ref: "#/components/parameters/pathUser"}]
    get:
      operationId: getUser
      tags: [Community]
      summary: A user's name and icon
      responses:
        "200": {$ref: "#/components/responses/UserReply"}
        default: {$ref: "#/components/responses/Error"}
  /user/info/{id}:
    parameters: [{$ref: "#/components/parameters/pathUser"}]
    get:
      operationId: getProfile
      tags: [Community]
      summary: A user's profile
      responses:
        "200": {$ref: "#/components/responses/ProfileReply"}
        default: {$ref: "#/components/responses/Error"}
  /user/sign:
    post:
      operationId: checkIn
      tags: [Community]
      summary: Check in for the business day
      description: A second call on that day changes nothing.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /user/sign/count:
    get:
      operationId: getCheckInStreak
      tags: [Community]
      summary: Check-ins in a row up to today, within the month
      description: It is 0 until the user has checked in today.
      responses:
        "200": {$ref: "#/components/responses/CountReply"}
        default: {$ref: "#/components/responses/Error"}
  /blog:
    post:
      operationId: publishBlog
      tags: [Community]
      summary: Publish a blog
      description: "At most 60 an hour. Refusals: `invalid`, `not_found`, `rate_limited`."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BlogInput"}
            example: {shopId: 1, title: 好吃的面, content: 汤很鲜。<br>下次再来。}
      responses:
        "200": {$ref: "#/components/responses/IDReply"}
        default: {$ref: "#/components/responses/Error"}
  /blog/hot:
    get:
      operationId: listHotBlogs
      tags: [Community]
      summary: All blogs, most liked first
      security: [{}, {token: []}]
      description: A login, if there is one, sets `isLike`.
      parameters:
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/BlogsReply"}
        default: {$ref: "#/components/responses/Error"}
  /blog/{id}:
    parameters: [{$ref: "#/components/parameters/pathBlog"}]
    get:
      operationId: getBlog
      tags: [Community]
      summary: One blog
      responses:
        "200": {$ref: "#/components/responses/BlogReply"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteBlog
      tags: [Community]
      summary: Delete a blog, with its likes and pictures (its author, admin)
      description: Someone else's is `not_found`, and so is a repeat. A picture that is shown elsewhere stays.
      parameters: [{name: id, in: path, required: true, description: The blog's ID., example: 2, schema: {type: integer}}]
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /blog/of/me:
    get:
      operationId: listMyBlogs
      tags: [Community]
      summary: The user's own blogs, newest first
      parameters:
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/fullSize"}
      responses:
        "200": {$ref: "#/components/responses/BlogsReply"}
        default: {$ref: "#/components/responses/Error"}
  /blog/of/user:
    get:
      operationId: listUserBlogs
      tags: [Community]
      summary: An author's blogs, newest first
      parameters:
        - {name: id, in: query, required: true, description: The author's ID., example: 3, schema: {type: integer}}
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/BlogsReply"}
        default: {$ref: "#/components/responses/Error"}
  /blog/of/follow:
    get:
      operationId: getFeed
      tags: [Community]
      summary: Blogs of the authors whom the user follows, newest first
      description: For the next page, send the reply's `minTime` as `lastId`, and its `offset`. At the end `data` is left out.
      parameters:
        - {name: lastId, in: query, description: "Epoch milliseconds, inclusive. Without it, the newest blog.", schema: {type: integer, format: int64}}
        - {name: offset, in: query, description: Blogs of that millisecond to skip., schema: {type: integer, default: 0}}
        - {$ref: "#/components/parameters/size"}
      responses:
        "200": {$ref: "#/components/responses/FeedReply"}
        default: {$ref: "#/components/responses/Error"}
  /blog/like/{id}:
    parameters: [{$ref: "#/components/parameters/pathBlog"}]
    put:
      operationId: toggleLike
      tags: [Community]
      summary: Like a blog, or take the like back
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /blog/likes/{id}:
    parameters: [{$ref: "#/components/parameters/pathBlog"}]
    get:
      operationId: listLikers
      tags: [Community]
      summary: The first five users who liked a blog
      responses:
        "200": {$ref: "#/components/responses/UsersReply"}
        default: {$ref: "#/components/responses/Error"}
  /follow/{id}/{isFollow}:
    parameters:
      - {$ref: "#/components/parameters/pathUser"}
      - {name: isFollow, in: path, required: true, example: true, schema: {type: boolean}}
    put:
      operationId: setFollow
      tags: [Community]
      summary: Follow or unfollow a user
      description: Doing either twice changes nothing. Beyond 5,000 follows the refusal is `quota_exceeded`.
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /follow/or/not/{id}:
    parameters: [{$ref: "#/components/parameters/pathUser"}]
    get:
      operationId: isFollowing
      tags: [Community]
      summary: Whether the user follows another
      responses:
        "200": {$ref: "#/components/responses/BooleanReply"}
        default: {$ref: "#/components/responses/Error"}
  /follow/common/{id}:
    parameters: [{$ref: "#/components/parameters/pathUser"}]
    get:
      operationId: listCommonFollows
      tags: [Community]
      summary: Those whom both the user and another follow
      parameters:
        - {$ref: "#/components/parameters/current"}
        - {$ref: "#/components/parameters/fullSize"}
      responses:
        "200": {$ref: "#/components/responses/UsersReply"}
        default: {$ref: "#/components/responses/Error"}

  /upload/blog:
    post:
      operationId: uploadPicture
      tags: [Pictures]
      summary: Upload a picture for a blog or a shop
      description: |
        JPEG, PNG, GIF, WebP or BMP, judged by content, of at most 10 MiB and 120 megapixels, sent within 3 minutes.
        A user may upload 60 a minute, and keep 2,000 files or 500 MiB. They may send 16 at once, and an instance takes 256 (`busy`).
        A part's headers, with the file name, may take 16 KiB. Refusals: `invalid`, `quota_exceeded`, `rate_limited`.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {type: object, required: [file], properties: {file: {type: string, format: binary}}}
      responses:
        "200": {$ref: "#/components/responses/UploadReply"}
        default: {$ref: "#/components/responses/Error"}
  /upload/blog/delete:
    get:
      operationId: deletePicture
      tags: [Pictures]
      summary: Delete a picture (its uploader)
      description: Someone else's is `not_found`. One that the uploader's blog or shop shows, or that is an icon, is `wrong_state`.
      parameters:
        - {name: name, in: query, required: true, description: With or without `/imgs`., example: /blogs/a/b/picture.png, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/DoneReply"}
        default: {$ref: "#/components/responses/Error"}
  /imgs/{file}:
    parameters: [{name: file, in: path, required: true, example: blogs/a/b/picture.png, schema: {type: string}}]
    get:
      operationId: getPicture
      tags: [Pictures]
      summary: A raster picture from the upload folder
      security: []
      responses:
        "200": {description: The picture.}
        "206": {description: The range that was asked for.}
        "304": {description: The cached copy is current.}
        default: {$ref: "#/components/responses/Error"}

  /:
    get:
      operationId: getHome
      tags: [Service]
      summary: Leads to the buyer pages
      security: []
      responses:
        "302": {description: To `app/`.}
  /app/{file}:
    parameters: [{$ref: "#/components/parameters/file"}]
    get:
      operationId: getBuyerFile
      tags: [Service]
      summary: The buyer pages
      security: []
      responses:
        "200": {description: The file.}
        default: {$ref: "#/components/responses/Error"}
  /admin/{file}:
    parameters: [{$ref: "#/components/parameters/file"}]
    get:
      operationId: getConsoleFile
      tags: [Service]
      summary: The shop console
      security: []
      responses:
        "200": {description: The file.}
        default: {$ref: "#/components/responses/Error"}
  /shared/{file}:
    parameters: [{name: file, in: path, required: true, example: api.js, schema: {type: string}}]
    get:
      operationId: getSharedFile
      tags: [Service]
      summary: Files that both sets of pages use
      security: []
      responses:
        "200": {description: The file.}
        default: {$ref: "#/components/responses/Error"}
  /docs/{file}:
    parameters: [{$ref: "#/components/parameters/file"}]
    get:
      operationId: getViewerFile
      tags: [Service]
      summary: A viewer for this document
      security: []
      responses:
        "200": {description: The file.}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: apiKey, in: header, name: Authorization, description: "The login token, bare or after `Bearer `."}
    apiKey:
      type: apiKey
      in: header
      name: Authorization
      description: |
        A shop's API key, bare or after `Bearer `. It works at that shop only, on the routes that list it, and within its scopes.
        Other routes that need a login refuse it. `Scope` says which scope opens which routes.

  parameters:
    pathShop: {name: id, in: path, required: true, description: The shop's ID., example: 1, schema: {type: integer}}
    pathVoucher: {name: id, in: path, required: true, description: The voucher's ID., example: 1, schema: {type: integer}}
    pathOrder: {name: id, in: path, required: true, example: "639208137362309121", schema: {$ref: "#/components/schemas/OrderID"}}
    pathUser: {name: id, in: path, required: true, description: The user's ID., example: 2, schema: {type: integer}}
    pathBlog: {name: id, in: path, required: true, description: The blog's ID., example: 1, schema: {type: integer}}
    pathShopType: {name: id, in: path, required: true, description: The category's ID., example: 9, schema: {type: integer}}
    userId: {name: userId, in: path, required: true, example: 4, schema: {type: integer}}
    keyId: {name: keyId, in: path, required: true, example: 1, schema: {type: integer}}
    subject: {name: subject, in: query, schema: {$ref: "#/components/schemas/ChangeSubject"}}
    subjectId: {name: subjectId, in: query, schema: {type: integer}}
    actorId: {name: actorId, in: query, schema: {type: integer}}
    file: {name: file, in: path, required: true, example: index.html, schema: {type: string}}
    current: {name: current, in: query, description: The page., schema: {type: integer, default: 1, maximum: 1000000}}
    size: {name: size, in: query, description: Entries on a page; more than 100 counts as 100., schema: {type: integer, default: 10}}
    fullSize: {name: size, in: query, description: Entries on a page; more than 100 counts as 100., schema: {type: integer, default: 100}}
    status: {name: status, in: query, schema: {$ref: "#/components/schemas/OrderStatus"}}
    from: {name: from, in: query, description: A date or a time., schema: {type: string}}
    to: {name: to, in: query, description: "A date, which is included, or a time, which is not.", schema: {type: string}}
    format: {name: format, in: query, description: "`csv` streams all matches; orders, payments and days come oldest first. A column that names who acted is followed by their ID.", schema: {type: string, enum: [json, csv]}}
    payValue:
      name: payValue
      in: query
      description: The price that the buyer saw, in fen. If it is no longer the price, no order is placed, and the refusal is `price_changed`.
      schema: {type: integer, format: int64}
    key:
      name: Idempotency-Key
      in: header
      description: Scoped by user and route, and by shop where the route has one. It never expires. The same body replays the first success; another body is `invalid`.
      schema: {type: string, maxLength: 255}

  responses:
    Error:
      description: 400 unreadable JSON, 401 no login, 403 not allowed, 404 or 405 no such route, 413 too large, 500, or 503 `busy`.
      headers:
        Retry-After: {description: "Seconds, with a 503.", schema: {type: integer}}
      content:
        application/json: {schema: {$ref: "#/components/schemas/Refusal"}}
    DoneReply:
      description: Success with no data, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/Success"}, {$ref: "#/components/schemas/Refusal"}]}}
    IDReply:
      description: The ID, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/IDSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    OrderIDReply:
      description: The order's ID, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/OrderIDSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    TokenReply:
      description: The token, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/TokenSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    MetaReply:
      description: The facts, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/MetaSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ReminderReply:
      description: The reminder, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ReminderSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    MeReply:
      description: The account, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/MeSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ShopTypesReply:
      description: The categories, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ShopTypesSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ShopReply:
      description: The shop, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ShopSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ShopsReply:
      description: A page of shops, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ShopsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    StaffListReply:
      description: The staff, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/StaffListSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    VoucherReply:
      description: The voucher, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/VoucherSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    VouchersReply:
      description: The vouchers, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/VouchersSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    DealsReply:
      description: A page of sales, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/DealsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    StaffVouchersReply:
      description: A page of vouchers, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/StaffVouchersSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    PlaceReply:
      description: The place, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/PlaceSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    LeftReply:
      description: Nothing, a place that was won, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/LeftSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    MyPlacesReply:
      description: A page of places, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/MyPlacesSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    DrawReply:
      description: The draw, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/DrawSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ProgressReply:
      description: The voucher, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ProgressSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    OrderReply:
      description: The order as it now is, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/OrderSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    OrderViewReply:
      description: The order, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/OrderViewSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    OrderViewsReply:
      description: A page of orders, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/OrderViewsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    OrderSearchReply:
      description: A page of orders or a sheet of all, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/OrderSearchSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
        text/csv: {}
    BalanceReply:
      description: The balance, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/BalanceSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    TopUpReply:
      description: The top-up, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/TopUpSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    TopUpsReply:
      description: A page of top-ups, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/TopUpsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    PaymentsReply:
      description: A page of payments, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/PaymentsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    PaymentSearchReply:
      description: A page of payments or a sheet of all, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/PaymentSearchSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
        text/csv: {}
    CheckoutReply:
      description: How the buyer goes on, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/CheckoutSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ShopAccountsReply:
      description: The accounts, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ShopAccountsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ReconciliationsReply:
      description: A page of results, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ReconciliationsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    WorkListReply:
      description: A page of work, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/WorkListSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    TicketReply:
      description: The order as it now is, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/TicketSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    TicketsReply:
      description: The orders, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/TicketsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    OutcomeReply:
      description: The outcome, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/OutcomeSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    PreviewReply:
      description: The code's order or the phone's orders, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/PreviewSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    StatementReply:
      description: The days, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/StatementSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
        text/csv: {}
    DailyCountsReply:
      description: The days, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/DailyCountsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    UserReply:
      description: The user, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/UserSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    UsersReply:
      description: The users, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/UsersSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ProfileReply:
      description: The profile, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ProfileSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    CountReply:
      description: The count, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/CountSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    BooleanReply:
      description: The answer, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/BooleanSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    BlogReply:
      description: The blog, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/BlogSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    BlogsReply:
      description: A page of blogs, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/BlogsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    FeedReply:
      description: A page of the feed, no data at its end, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/FeedSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    UploadReply:
      description: The picture's path after `/imgs`, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/UploadSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    EndingReply:
      description: What is left, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/EndingSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    ApiKeysReply:
      description: The keys, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ApiKeysSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    NewApiKeyReply:
      description: The key, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/NewApiKeySuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    HeldBalancesReply:
      description: A page of balances or a sheet of all, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/HeldBalancesSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
        text/csv: {}
    ChangesReply:
      description: A page of changes, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/ChangesSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    SiteStatementReply:
      description: The days or a page of shops, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/SiteStatementSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
        text/csv: {}
    SearchResultReply:
      description: What was found, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/SearchResultSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    AccountsReply:
      description: The accounts, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/AccountsSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    AccountPageReply:
      description: A page of accounts, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/AccountPageSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}
    BlogPageReply:
      description: A page of blogs, or a refusal.
      content:
        application/json: {schema: {oneOf: [{$ref: "#/components/schemas/BlogPageSuccess"}, {$ref: "#/components/schemas/Refusal"}]}}

  # Without x-omitempty, a generated Go client would send null for each nullable field that its caller left out, and so clear it.
  schemas:
    Success:
      type: object
      required: [success]
      properties:
        success: {type: boolean, enum: [true]}
    Refusal:
      type: object
      required: [success, errorMsg, code]
      properties:
        success: {type: boolean, enum: [false]}
        errorMsg: {type: string, minLength: 1}
        code:
          type: string
          enum: [sold_out, already_ordered, not_started, ended, not_on_sale, order_pending, invalid_phone, invalid_code,
            sms_unavailable, not_found, invalid, wrong_state, insufficient_balance, rate_limited, bad_request, unauthorized,
            forbidden, no_route, method_not_allowed, too_large, internal, busy, invalid_password, quota_exceeded, price_changed,
            gateway_unavailable, limit_reached, not_usable_now, too_many_cancels, by_draw, not_sold_out, not_drawn, banned, cannot_delete, shop_closed]
        field: {type: string, description: The input at fault.}
        data:
          description: |
            The order's ID with `already_ordered`; where the order stands with `wrong_state`; the new price with `price_changed`;
            why, and until when, with `not_usable_now`; what stands in the way with `cannot_delete`.
          oneOf:
            - {$ref: "#/components/schemas/OrderID"}
            - {$ref: "#/components/schemas/Standing"}
            - {$ref: "#/components/schemas/Fen"}
            - {$ref: "#/components/schemas/NotUsable"}
            - {$ref: "#/components/schemas/DeletionBlockers"}
    DeletionBlockers:
      description: What keeps an account from being deleted.
      type: object
      required: [unused, unpaid, refunding, balances, soleOwnerOf, lastAdmin]
      properties:
        unused: {$ref: "#/components/schemas/Sum"}
        unpaid: {$ref: "#/components/schemas/Sum"}
        refunding: {$ref: "#/components/schemas/Sum"}
        balances:
          type: array
          items:
            type: object
            required: [shopId, shopName, amount]
            properties:
              shopId: {type: integer}
              shopName: {type: string}
              amount: {$ref: "#/components/schemas/Fen"}
        soleOwnerOf:
          description: Closed shops count too.
          type: array
          items:
            type: object
            required: [shopId, shopName]
            properties:
              shopId: {type: integer}
              shopName: {type: string}
        lastAdmin: {type: boolean}
    NotUsable:
      type: object
      required: [reason]
      properties:
        reason: {type: string, enum: [not_yet, closed_date, outside_hours], description: "By `useFrom`, `closedDates` or `useHours`."}
        next: {type: string, format: date-time, description: When it can next be used. It is absent if the order expires first.}
    Standing:
      type: object
      required: [status, time]
      properties:
        status: {$ref: "#/components/schemas/OrderStatus"}
        time: {$ref: "#/components/schemas/Time"}
        by: {type: string, description: The cashier who redeemed it.}

    OrderID: {type: string, pattern: "^[0-9]{1,19}$"}
    Phone: {type: string, description: "A mainland China mobile number; +86, spaces, dashes and full-width digits are fine.", example: "13800000001"}
    Fen: {type: integer, format: int64, description: Hundredths of a yuan.}
    Time: {type: string, format: date-time}
    Role: {type: string, enum: [owner, cashier]}
    OrderStatus: {type: integer, enum: [1, 2, 3, 4, 5, 6], description: "1 unpaid, 2 paid, 3 redeemed, 4 cancelled, 5 refunding, 6 refunded."}
    PayType: {type: integer, enum: [1, 2, 3, 4, 5, 6], description: "1 balance, 2 Alipay, 3 WeChat, 4 counter, 5 free; 6 another way, which only an imported order can have."}
    GatewayPayType: {type: integer, enum: [2, 3], description: "2 Alipay, 3 WeChat."}
    Channel:
      type: string
      enum: [h5, page, qr, jsapi]
      description: "`h5` is for a phone's browser, and `qr` for a desktop. Alipay has `page` for a desktop too, and WeChat has `jsapi` for pages inside WeChat."

    Reminder:
      type: object
      required: [remindTime, sent]
      properties:
        remindTime: {$ref: "#/components/schemas/Time"}
        sent: {type: boolean, description: "The message has been queued for sending, so no other will follow."}
    Meta:
      type: object
      required: [time, timezone, version, payTypes, payChannels, reminders, winMessages]
      properties:
        reminders: {type: boolean, description: A reminder of a sale can be sent by SMS.}
        winMessages: {type: boolean, description: A line's winners are told by SMS.}
        payTypes: {type: array, items: {$ref: "#/components/schemas/GatewayPayType"}, description: The gateways that are set up.}
        payChannels:
          description: The ways to pay there.
          type: array
          items:
            type: object
            required: [payType, channel]
            properties:
              payType: {$ref: "#/components/schemas/GatewayPayType"}
              channel: {$ref: "#/components/schemas/Channel"}
        time: {$ref: "#/components/schemas/Time"}
        timezone: {type: string}
        version: {type: string}
        publicUrl: {type: string, description: "Where buyers reach the site, if that is set."}
    Login:
      type: object
      required: [phone]
      properties:
        phone: {$ref: "#/components/schemas/Phone"}
        code: {type: string}
        password: {type: string, description: Used when there is no `code`.}
    PasswordInput:
      type: object
      required: [password]
      properties:
        password: {type: string, minLength: 8, description: At most 72 bytes of UTF-8.}
        oldPassword: {type: string}
        code: {type: string}
    User:
      type: object
      required: [id, nickName, icon]
      properties:
        id: {type: integer}
        nickName: {type: string}
        icon: {type: string}
    Me:
      allOf:
        - {$ref: "#/components/schemas/User"}
        - required: [phone, admin, roles]
          properties:
            phone: {type: string}
            admin: {type: boolean}
            roles: {type: array, items: {$ref: "#/components/schemas/ShopRole"}, description: A head shop's owner is an owner of its branches too.}
    MeInput:
      type: object
      properties:
        nickName: {type: string, minLength: 1, maxLength: 32}
        icon: {type: string, nullable: true, x-omitempty: true, description: "One of the user's own uploads, with or without `/imgs`. An empty one removes the picture."}
    PhoneInput:
      type: object
      required: [phone, code]
      properties:
        phone: {$ref: "#/components/schemas/Phone"}
        code: {type: string}
    Account:
      description: A user as the admin sees them.
      allOf:
        - {$ref: "#/components/schemas/User"}
        - required: [admin, createTime]
          properties:
            phone: {type: string, description: Absent once the account is deleted.}
            admin: {type: boolean}
            createTime: {$ref: "#/components/schemas/Time"}
            ban: {$ref: "#/components/schemas/Ban"}
            deleteTime: {$ref: "#/components/schemas/Time"}
    Ban:
      type: object
      required: [time]
      properties:
        reason: {type: string}
        time: {$ref: "#/components/schemas/Time"}
    Reason:
      type: object
      properties:
        reason: {type: string, maxLength: 200}
    SearchResult:
      type: object
      required: [users, orders, orderTotal, matched, payments, balances]
      properties:
        users: {type: array, items: {$ref: "#/components/schemas/Account"}}
        orders: {type: array, items: {$ref: "#/components/schemas/OrderView"}, description: A page of their orders. The matched ones lead the first page.}
        orderTotal: {type: integer}
        matched: {type: array, items: {$ref: "#/components/schemas/OrderID"}, description: The orders that `q` itself names.}
        payments: {type: array, items: {$ref: "#/components/schemas/ShopPayment"}, description: Those of this page's orders.}
        balances: {type: array, items: {$ref: "#/components/schemas/ShopBalance"}}
    ShopBalance:
      type: object
      required: [shopId, shopName, userId, amount]
      properties:
        shopId: {type: integer}
        shopName: {type: string}
        userId: {type: integer}
        amount: {$ref: "#/components/schemas/Fen"}
    ShopRole:
      type: object
      required: [shopId, shopName, role]
      properties:
        shopId: {type: integer}
        shopName: {type: string}
        headId: {type: integer, description: "The shop's head, if it is a branch."}
        closeTime: {type: string, format: date-time, description: Present once the shop has closed.}
        role: {$ref: "#/components/schemas/Role"}
    Person:
      type: object
      required: [id, nickName, phone]
      properties:
        id: {type: integer}
        nickName: {type: string}
        phone: {type: string, pattern: '\*{4}', example: 138****0001, description: Only the stars for an API key and for a deleted account.}
    Staff:
      type: object
      required: [userId, nickName, phone, role]
      properties:
        userId: {type: integer}
        nickName: {type: string}
        phone: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        name: {type: string, description: What the shop calls them.}
        topUpLimit: {$ref: "#/components/schemas/Fen"}
    StaffInput:
      type: object
      required: [phone, role]
      properties:
        phone: {$ref: "#/components/schemas/Phone"}
        role: {$ref: "#/components/schemas/Role"}
        name: {type: string, nullable: true, x-omitempty: true, maxLength: 32, description: What the shop calls them. An empty one gives their nickname back.}
        topUpLimit: {type: integer, format: int64, nullable: true, x-omitempty: true, description: Fen that a cashier may top up in a business day. Null removes the limit.}
    Scope:
      type: string
      enum: [redeem, top-up, read]
      description: |
        `redeem` previews, redeems and undoes as a cashier does, and lists redemptions. `top-up` makes and lists top-ups.
        `read` reads the shop's orders, statement, payments, refunds owed, top-ups, balances, vouchers and their progress, but never a redeem code.
    ApiKeyInput:
      type: object
      required: [name, scopes]
      properties:
        name: {type: string, maxLength: 32}
        scopes: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Scope"}}
        topUpLimit: {type: integer, format: int64, description: Fen that the key may top up in a business day. Only with the scope `top-up`.}
    ApiKey:
      allOf:
        - {$ref: "#/components/schemas/ApiKeyInput"}
        - required: [id, end, createTime]
          properties:
            id: {type: integer, description: "Where the key acts, the actor's ID is the negative of this."}
            end: {type: string, description: The key's last four characters.}
            createTime: {$ref: "#/components/schemas/Time"}
    NewApiKey:
      type: object
      required: [id, key]
      properties:
        id: {type: integer}
        key: {type: string}

    ShopTypeInput:
      type: object
      properties:
        name: {type: string, maxLength: 32}
        icon: {type: string, nullable: true, x-omitempty: true, maxLength: 255}
        sort: {type: integer, minimum: 0}
    NewShopType:
      type: object
      allOf: [{$ref: "#/components/schemas/ShopTypeInput"}]
      required: [name]
    ShopType:
      type: object
      required: [id, name, icon, sort]
      properties:
        id: {type: integer}
        name: {type: string}
        icon: {type: string}
        sort: {type: integer}
    ShopInput:
      description: Null empties a field that allows it.
      type: object
      properties:
        id: {type: integer, description: Ignored when creating a shop.}
        name: {type: string, maxLength: 128}
        typeId: {type: integer}
        images: {type: string, nullable: true, x-omitempty: true, maxLength: 1024, description: Addresses joined by commas.}
        area: {type: string, nullable: true, x-omitempty: true, maxLength: 128}
        address: {type: string, maxLength: 255}
        x: {type: number, description: Longitude.}
        "y": {type: number, description: Latitude.}
        avgPrice: {type: integer, description: Yuan.}
        sold: {type: integer}
        comments: {type: integer}
        score: {type: integer, description: "Tenths, up to 50."}
        openHours: {type: string, nullable: true, x-omitempty: true, maxLength: 64}
        headId: {type: integer, nullable: true, x-omitempty: true, description: "The head shop, if this is a branch. Only an admin changes it; null or 0 removes it. A head has at most 200 branches, and no head of its own."}
        wechatSubMchId: {type: string, nullable: true, x-omitempty: true, writeOnly: true, description: "The shop's own merchant number at WeChat Pay. An empty one gives the site's account back."}
        alipayAppAuthToken: {type: string, nullable: true, x-omitempty: true, writeOnly: true, description: "The token by which the shop lets the site use its Alipay account. An empty one gives the site's account back."}
    NewShop:
      type: object
      allOf: [{$ref: "#/components/schemas/ShopInput"}]
      required: [name, typeId, address]
    ShopEdit:
      type: object
      allOf: [{$ref: "#/components/schemas/ShopInput"}]
      required: [id]
    ShopAccounts:
      description: Where a field is absent, the site's account is paid.
      type: object
      properties:
        wechatSubMchId: {type: string}
        alipayAppAuthTokenEnd: {type: string, description: The token's last four characters.}
    Shop:
      type: object
      required: [id, name, typeId, images, area, address, x, "y", avgPrice, sold, comments, score, openHours, createTime, updateTime]
      properties:
        id: {type: integer}
        name: {type: string, maxLength: 128}
        typeId: {type: integer}
        images: {type: string, maxLength: 1024, description: Addresses joined by commas.}
        area: {type: string, maxLength: 128}
        address: {type: string, maxLength: 255}
        x: {type: number, description: Longitude.}
        "y": {type: number, description: Latitude.}
        avgPrice: {type: integer, description: Yuan.}
        sold: {type: integer}
        comments: {type: integer}
        score: {type: integer, description: "Tenths, up to 50."}
        openHours: {type: string, maxLength: 64}
        headId: {type: integer, description: "The head shop, if this is a branch."}
        createTime: {$ref: "#/components/schemas/Time"}
        updateTime: {$ref: "#/components/schemas/Time"}
        closeTime: {type: string, format: date-time, description: Present once the shop has closed for good.}
        distance: {type: number, description: "Metres, in a search near a point."}

    Terms:
      description: What an order keeps of its voucher, whatever is edited later. `VoucherInput` explains each field.
      type: object
      required: [rules]
      properties:
        rules: {type: string, maxLength: 1024}
        limitPerBuyer: {type: integer, minimum: 1, maximum: 100}
        useFrom: {$ref: "#/components/schemas/Time"}
        validDays: {type: integer, minimum: 1, maximum: 3650}
        useHours: {type: array, maxItems: 21, items: {$ref: "#/components/schemas/Hours"}}
        closedDates: {type: array, maxItems: 200, items: {type: string}}
        allBranches: {type: boolean}
    HoursInput:
      type: object
      required: [from, to]
      properties:
        days: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 7}, description: "The days on which these hours start; 1 is Monday. Every day by default."}
        from: {type: string, example: "11:00"}
        to: {type: string, example: "14:00", description: "Not included. One that is not after `from` is on the next day."}
    Hours:
      type: object
      required: [days, from, to]
      properties:
        days: {type: array, minItems: 1, items: {type: integer, minimum: 1, maximum: 7}}
        from: {type: string}
        to: {type: string}
    Repeat:
      description: |
        Only when publishing a flash sale. Each sale is one of its own, with the same stock and terms, and opens and closes at the same
        times of day. `useFrom` and `useBy` do not move.
      type: object
      writeOnly: true
      required: [every, times]
      properties:
        every: {type: string, enum: [day, week]}
        times: {type: integer, minimum: 2, maximum: 31, description: "Sales in all, the first included."}
    VoucherInput:
      description: |
        Null removes a field that allows it. Days and hours are the business zone's.
        Terms that leave no time for using the voucher are `invalid`.
      type: object
      properties:
        shopId: {type: integer}
        type: {type: integer, enum: [0, 1], description: "0 ordinary, 1 flash sale. It must match the route."}
        title: {type: string, maxLength: 255}
        subTitle: {type: string, nullable: true, x-omitempty: true, maxLength: 255}
        payValue: {type: integer, format: int64, description: "Fen. At 0 an order is born paid, with pay type 5, and can still be cancelled."}
        actualValue: {$ref: "#/components/schemas/Fen"}
        status: {type: integer, enum: [1, 2], description: "1 listed, 2 paused."}
        payWithin: {type: integer, nullable: true, x-omitempty: true, minimum: 1, maximum: 31536000, description: "Seconds until an unpaid order expires. Without it the order is held, to be paid at the counter."}
        useBy: {type: string, format: date-time, nullable: true, x-omitempty: true, description: "From this time selling stops, unpaid orders are cancelled and paid ones refunded."}
        rules: {type: string, nullable: true, x-omitempty: true, maxLength: 1024}
        limitPerBuyer: {type: integer, nullable: true, x-omitempty: true, minimum: 1, maximum: 100, description: Live orders for each buyer. Flash sales only; 1 by default.}
        useFrom: {type: string, format: date-time, nullable: true, x-omitempty: true, description: Not redeemable before this time.}
        validDays: {type: integer, nullable: true, x-omitempty: true, minimum: 1, maximum: 3650, description: "Usable until the end of the Nth day after the day of payment, or until `useBy` if that is earlier. A paid order has that time as its `useBy`."}
        useHours: {type: array, nullable: true, x-omitempty: true, maxItems: 21, items: {$ref: "#/components/schemas/HoursInput"}, description: Redeemable only within one of these.}
        closedDates: {type: array, nullable: true, x-omitempty: true, maxItems: 200, items: {type: string, example: "2027-02-06"}, description: "Not redeemable on these days, from midnight to midnight."}
        allBranches: {type: boolean, nullable: true, x-omitempty: true, description: Listed and redeemable at every branch of the voucher's shop too.}
        stock: {type: integer, minimum: 0, description: Flash sales only.}
        beginTime: {$ref: "#/components/schemas/Time"}
        endTime: {$ref: "#/components/schemas/Time"}
        repeat: {$ref: "#/components/schemas/Repeat"}
        mode: {$ref: "#/components/schemas/Mode"}
        waitlist: {type: boolean, nullable: true, x-omitempty: true, description: "Buyers can wait in line once the sale is sold out. It needs `payWithin`. Turning it off ends the line."}
        maxCancels:
          type: integer
          nullable: true
          x-omitempty: true
          minimum: 1
          maximum: 100
          description: "Once this many of a buyer's orders of the sale have been cancelled, have expired or were refunded, they can have no other."
    NewVoucher:
      type: object
      allOf: [{$ref: "#/components/schemas/VoucherInput"}]
      required: [shopId, title, payValue, actualValue]
    NewSale:
      type: object
      allOf: [{$ref: "#/components/schemas/VoucherInput"}]
      required: [shopId, title, payValue, actualValue, stock, beginTime, endTime]
    SeriesInput:
      allOf:
        - {$ref: "#/components/schemas/VoucherInput"}
        - properties:
            total: {type: integer, minimum: 0, description: "The units that each sale puts on sale, those that are sold included."}
    Voucher:
      description: "`VoucherInput` explains the fields that an owner sets. Only a flash sale has `stock`, `beginTime`, `endTime` and `mode`."
      allOf:
        - {$ref: "#/components/schemas/Terms"}
        - required: [id, shopId, type, title, subTitle, payValue, actualValue, status, createTime, updateTime]
          properties:
            id: {type: integer}
            shopId: {type: integer}
            type: {type: integer, enum: [0, 1], description: "0 ordinary, 1 flash sale."}
            title: {type: string, maxLength: 255}
            subTitle: {type: string, maxLength: 255}
            payValue: {$ref: "#/components/schemas/Fen"}
            actualValue: {$ref: "#/components/schemas/Fen"}
            status: {type: integer, enum: [1, 2, 3], description: "1 listed, 2 paused, 3 withdrawn."}
            payWithin: {type: integer, minimum: 1, maximum: 31536000}
            useBy: {$ref: "#/components/schemas/Time"}
            stock: {type: integer, minimum: 0}
            beginTime: {$ref: "#/components/schemas/Time"}
            endTime: {$ref: "#/components/schemas/Time"}
            mode: {$ref: "#/components/schemas/Mode"}
            waitlist: {type: boolean}
            maxCancels: {type: integer, minimum: 1, maximum: 100}
            seriesId: {type: integer, description: "The ID of the first sale of its series, if it has one. Later sales have higher IDs."}
            waiting: {type: integer, description: "How many are in line, or have entered a draw that is still to be made. Left out at 0."}
            createTime: {$ref: "#/components/schemas/Time"}
            updateTime: {$ref: "#/components/schemas/Time"}
    Deal:
      allOf:
        - {$ref: "#/components/schemas/Voucher"}
        - required: [shopName]
          properties:
            shopName: {type: string}
    StaffVoucher:
      allOf:
        - {$ref: "#/components/schemas/Voucher"}
        - required: [orders]
          properties:
            orders: {$ref: "#/components/schemas/OrderCounts"}
            total: {type: integer, description: "Units put on sale: stock plus live orders."}
            entries: {type: integer, description: All who have entered a draw.}
    Mode:
      type: string
      enum: [race, draw]
      description: "Flash sales only; `race` by default, and fixed once published. A draw needs `payWithin`, and is made at `endTime`."
    Place:
      type: object
      required: [state]
      properties:
        state:
          type: string
          enum: [entered, waiting, won, lost]
          description: "`entered` lasts until the draw. `lost` means that the line is over, or that the buyer could have no unit at their turn."
        position: {type: integer, description: "While waiting; 1 is the front."}
        ticket: {type: string, description: In a draw.}
        orderId: {type: string, description: "Once won, whatever has become of the order."}
    MyPlace:
      allOf:
        - {$ref: "#/components/schemas/Place"}
        - required: [voucherId, title, mode, joinTime]
          properties:
            voucherId: {type: integer}
            title: {type: string}
            mode: {$ref: "#/components/schemas/Mode"}
            paused: {type: boolean}
            joinTime: {$ref: "#/components/schemas/Time"}
    Draw:
      type: object
      required: [commitment, entries, lineUntil]
      properties:
        commitment: {type: string, description: The seed's SHA-256 in hex.}
        entries: {type: integer}
        lineUntil: {type: string, format: date-time, description: "Until when units that come back go to the line: `useBy`, or else 30 days after `endTime`."}
        seed: {type: string, description: "After the draw, like the next two."}
        digest: {type: string, description: "The SHA-256 in hex of all tickets, sorted and joined by line breaks."}
        drawTime: {$ref: "#/components/schemas/Time"}
    OrderCounts:
      type: object
      required: [unpaid, paid, redeemed, cancelled, refunding, refunded]
      properties:
        unpaid: {type: integer}
        paid: {type: integer}
        redeemed: {type: integer}
        cancelled: {type: integer}
        refunding: {type: integer}
        refunded: {type: integer}
    Progress:
      allOf:
        - {$ref: "#/components/schemas/StaffVoucher"}
        - required: [stepSeconds, points]
          properties:
            stepSeconds: {type: integer}
            points: {type: array, items: {$ref: "#/components/schemas/ProgressPoint"}}
    ProgressPoint:
      description: The orders placed in the step that starts at `time`.
      type: object
      required: [time, orders]
      properties:
        time: {$ref: "#/components/schemas/Time"}
        orders: {type: integer}
    Ending:
      description: Withdrawing a voucher, or closing a shop. The sums are of the orders that are left. `balances` is a shop's prepaid money.
      type: object
      required: [state, unpaid, unused, refunding, waiting]
      properties:
        state:
          type: string
          enum: [open, working, done]
          description: "`done` means that no order is unpaid or unused. Gateways may still be sending what is `refunding`. For some seconds after the start, a late order can turn it back to `working`."
        unpaid: {$ref: "#/components/schemas/Sum"}
        unused: {$ref: "#/components/schemas/Sum"}
        refunding: {$ref: "#/components/schemas/Sum"}
        waiting: {type: integer, description: Buyers in lines.}
        vouchers: {type: integer, description: A shop's vouchers that are not withdrawn yet.}
        balances: {$ref: "#/components/schemas/Sum"}
        atStart:
          description: Absent while it is `open`, for a voucher that was withdrawn by closing its shop, and if the orders could not be counted within 3 s.
          type: object
          required: [unpaid, unused]
          properties:
            unpaid: {$ref: "#/components/schemas/Sum"}
            unused: {$ref: "#/components/schemas/Sum"}
        startTime: {$ref: "#/components/schemas/Time"}
        reason: {type: string}
    Restock:
      type: object
      required: [delta]
      properties:
        delta: {type: integer}

    Purchase:
      type: object
      required: [voucherId]
      properties:
        voucherId: {type: integer}
    Order:
      description: It keeps the title, prices, dates and terms that applied when it was placed. `payType` comes with payment.
      type: object
      allOf: [{$ref: "#/components/schemas/Terms"}]
      required: [id, userId, voucherId, shopId, title, payValue, actualValue, status, createTime, updateTime]
      properties:
        id: {$ref: "#/components/schemas/OrderID"}
        userId: {type: integer}
        voucherId: {type: integer}
        shopId: {type: integer}
        title: {type: string}
        payValue: {$ref: "#/components/schemas/Fen"}
        actualValue: {$ref: "#/components/schemas/Fen"}
        status: {$ref: "#/components/schemas/OrderStatus"}
        unit: {type: integer, description: "Which of its buyer's units of a flash sale it holds, while it is live."}
        payType: {$ref: "#/components/schemas/PayType"}
        payBy: {$ref: "#/components/schemas/Time"}
        useBy: {$ref: "#/components/schemas/Time"}
        createTime: {$ref: "#/components/schemas/Time"}
        payTime: {$ref: "#/components/schemas/Time"}
        useTime: {$ref: "#/components/schemas/Time"}
        refundTime: {$ref: "#/components/schemas/Time"}
        updateTime: {$ref: "#/components/schemas/Time"}
    OrderView:
      allOf:
        - {$ref: "#/components/schemas/Order"}
        - properties:
            shopName: {type: string}
            buyer: {$ref: "#/components/schemas/Person"}
            events: {type: array, items: {$ref: "#/components/schemas/Event"}}
            payments: {type: array, items: {$ref: "#/components/schemas/OrderPayment"}}
            redeemCode: {type: string, pattern: "^[0-9]{12}$", description: "For its buyer alone, while the order is live."}
    OrderPayment:
      description: Gateway money that came in for the order, whether or not it paid it.
      type: object
      required: [payType, transactionId, amount, status, createTime]
      properties:
        payType: {$ref: "#/components/schemas/PayType"}
        transactionId: {type: string}
        amount: {$ref: "#/components/schemas/Fen"}
        status: {type: integer, enum: [1, 2, 3], description: "1 kept, 2 owed back, 3 sent back."}
        reason: {type: string, enum: [refund, late, second, wrong_amount, early], description: "Why it goes back; `early` if its refund was reported before it was."}
        createTime: {$ref: "#/components/schemas/Time"}
        refundTime: {$ref: "#/components/schemas/Time"}
    Event:
      type: object
      required: [move, to, amount, time]
      properties:
        from: {$ref: "#/components/schemas/OrderStatus"}
        to: {$ref: "#/components/schemas/OrderStatus"}
        payType: {$ref: "#/components/schemas/PayType"}
        amount: {$ref: "#/components/schemas/Fen"}
        time: {$ref: "#/components/schemas/Time"}
        actorName: {type: string, description: "What the shop calls them, or else their nickname."}
        move: {type: string, enum: [place, pay, cancel, expire, redeem, undo, refund, refund_sent, replace_payment]}
        actorId: {type: integer, description: Negative for an API key. Left out for the sweep and for a gateway.}
        branchId: {type: integer, description: "The branch that redeemed the order, also on the undo of that."}
        branchName: {type: string}
        override: {type: boolean, description: An owner set the terms aside.}
        withdrawn: {type: boolean, description: "The order ended because its voucher was withdrawn, or its shop closed."}
        reason: {type: string, description: "Why the shop undid a redemption, withdrew the voucher or closed."}
    Webhook:
      description: |
        What voucherd posts to `webhook.url`, signed to the Standard Webhooks scheme with `webhook.secret`.
        `data` is the order as that move left it. Any 2xx within 15 s acknowledges it; else it is tried again, for 72 hours.
        One may come out of order, or twice with the same `webhook-id`. Placing an order is not told, and `order.refunded` is told once the money is back.
        An order that is paid at the counter gets `order.redeemed` alone.
      type: object
      required: [type, timestamp, data]
      properties:
        type: {type: string, enum: [order.paid, order.redeemed, order.undone, order.cancelled, order.refunded]}
        timestamp: {$ref: "#/components/schemas/Time"}
        data: {$ref: "#/components/schemas/Order"}
    CounterInput:
      type: object
      properties:
        code: {type: string}
        orderId: {$ref: "#/components/schemas/OrderID"}
        phone: {$ref: "#/components/schemas/Phone"}
        collected: {type: boolean}
        override: {type: boolean, description: "Redeem whatever `useFrom`, `useHours` and `closedDates` say. Only for an owner."}
        redemptionId: {type: integer, description: For an undo.}
        reason: {type: string, maxLength: 200, description: For an undo. With it an owner may undo at any time. The buyer sees it.}
        refund: {type: boolean, description: "For an owner's undo with a `reason`. It also refunds the order, or cancels one that was paid at the counter."}
    Ticket:
      description: An order as the cashier sees it. `toCollect` is still to be taken at the counter, and `handBack` is cash to return because of this call.
      allOf:
        - {$ref: "#/components/schemas/Order"}
        - required: [buyer, redeemable, toCollect]
          properties:
            buyer: {$ref: "#/components/schemas/Person"}
            redeemable: {type: boolean}
            notUsable: {$ref: "#/components/schemas/NotUsable"}
            toCollect: {$ref: "#/components/schemas/Fen"}
            handBack: {$ref: "#/components/schemas/Fen"}
            redemptionId: {type: integer}
            redeemedBy: {type: string}
            redeemedAt: {type: string, description: "The name of the shop that redeemed it, if that is another one of the chain."}
            undoUntil: {type: string, format: date-time, description: Present while the caller can undo the redemption here.}

    Attempt:
      type: object
      required: [action]
      properties:
        action:
          type: string
          enum: [buy, top-up, redeem, undo, publish, restock, create-shop]
          description: "`buy` is `POST /voucher-order`, and `publish` is either kind of voucher."
        shopId: {type: integer, description: "The shop that the request was about; not for `create-shop`."}
    Outcome:
      type: object
      required: [done]
      properties:
        done: {type: boolean}
        result:
          description: If it is done, the `data` of its reply.
          anyOf:
            - {type: integer}
            - {$ref: "#/components/schemas/OrderID"}
            - {$ref: "#/components/schemas/TopUp"}
            - {$ref: "#/components/schemas/Ticket"}
            - {$ref: "#/components/schemas/Voucher"}

    Entry:
      description: A line of a ledger. `balance` is the balance after it.
      type: object
      required: [userId, kind, amount, balance, createTime]
      properties:
        id: {type: integer, description: Shown only to staff.}
        userId: {type: integer}
        amount: {$ref: "#/components/schemas/Fen"}
        balance: {$ref: "#/components/schemas/Fen"}
        orderId: {$ref: "#/components/schemas/OrderID"}
        createTime: {$ref: "#/components/schemas/Time"}
        kind: {type: string, enum: [top_up, pay, refund, import]}
    Balance:
      type: object
      required: [amount, entries, total]
      properties:
        amount: {$ref: "#/components/schemas/Fen"}
        entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        total: {type: integer}
    HeldBalance:
      type: object
      required: [buyer, amount]
      properties:
        buyer: {$ref: "#/components/schemas/Person"}
        amount: {$ref: "#/components/schemas/Fen"}
    TopUpInput:
      description: The buyer is named by `phone`, or else by `userId`.
      type: object
      required: [amount]
      properties:
        phone: {$ref: "#/components/schemas/Phone"}
        userId: {type: integer, description: Only with a negative amount.}
        amount: {$ref: "#/components/schemas/Fen"}
    TopUp:
      allOf:
        - {$ref: "#/components/schemas/Entry"}
        - required: [buyer, cashier]
          properties:
            buyer: {$ref: "#/components/schemas/Person"}
            cashier: {$ref: "#/components/schemas/Person"}
    Notification:
      type: object
      required: [type, orderId, transactionId, amount, payType]
      properties:
        orderId: {$ref: "#/components/schemas/OrderID"}
        amount: {$ref: "#/components/schemas/Fen"}
        type: {type: string, enum: [paid, refunded]}
        transactionId: {type: string, maxLength: 128, description: "The payment's; for a refund, the payment's or the refund's own."}
        payType: {type: integer, enum: [2, 3], description: "2 Alipay, 3 WeChat."}
    CheckoutInput:
      type: object
      required: [payType, channel]
      properties:
        payType: {$ref: "#/components/schemas/GatewayPayType"}
        channel: {$ref: "#/components/schemas/Channel"}
        code: {type: string, maxLength: 256, description: "For `jsapi`, the code with which the browser came back from WeChat. It works once."}
    Checkout:
      type: object
      properties:
        url: {type: string}
        qr: {type: string, description: The text of a QR code.}
        qrImage: {type: string, format: byte, description: That code as a PNG.}
        jsapi:
          description: The arguments of WeixinJSBridge's `getBrandWCPayRequest`.
          type: object
          required: [appId, timeStamp, nonceStr, package, signType, paySign]
          properties:
            appId: {type: string}
            timeStamp: {type: string}
            nonceStr: {type: string}
            package: {type: string}
            signType: {type: string}
            paySign: {type: string}
        expireTime: {type: string, format: date-time, description: "When the checkout can no longer be paid. The order's own deadline may come sooner."}
    GatewayMoney:
      type: object
      required: [id, shopId, orderId, payType, transactionId, amount, status, createTime]
      properties:
        id: {type: integer}
        shopId: {type: integer}
        shopName: {type: string, description: In the list of all shops.}
        orderId: {$ref: "#/components/schemas/OrderID"}
        payType: {$ref: "#/components/schemas/PayType"}
        transactionId: {type: string}
        amount: {$ref: "#/components/schemas/Fen"}
        status: {type: integer, enum: [1, 2, 3], description: "1 kept, 2 owed back, 3 sent back."}
        createTime: {$ref: "#/components/schemas/Time"}
        refundTime: {$ref: "#/components/schemas/Time"}
        number: {type: string, description: "The merchant order number, if voucherd itself took the payment."}
        account: {type: string, enum: [site, shop], description: "Whose account was paid, if voucherd itself took the payment."}
        sending: {type: boolean, description: "Present while voucherd is sending the refund, or the gateway has taken it on. Without it, a refund owed waits for a person."}
        work: {$ref: "#/components/schemas/Work"}
    Payment:
      description: A refund owed. `work` says how sending it goes.
      allOf:
        - {$ref: "#/components/schemas/GatewayMoney"}
        - required: [reason]
          properties:
            reason: {type: string, enum: [refund, late, second, wrong_amount]}
    ShopPayment:
      allOf:
        - {$ref: "#/components/schemas/GatewayMoney"}
        - properties:
            reason: {type: string, enum: [refund, late, second, wrong_amount, early]}
    WorkKey:
      type: object
      required: [shopId, kind, subject]
      properties:
        shopId: {type: integer, description: 0 for the site's own work.}
        kind: {type: string, description: "`check_`, `refund_` or `reconcile_`, and then `wechat` or `alipay`; `webhook`, `withdraw_voucher`, `close_shop`, `erase_account`, `enforce_ban`. More kinds may come."}
        subject: {type: string, description: "A merchant order number, which is the order's ID, `_` and a count; a bill's date; or the ID of what the work is about."}
    Work:
      allOf:
        - {$ref: "#/components/schemas/WorkKey"}
        - required: [failures, createTime, updateTime]
          properties:
            failures: {type: integer, description: Tries in a row that failed.}
            failure: {type: string, description: "Why the last one did, in the gateway's words and in English. An owner sees only a refusal by the gateway."}
            dueTime: {type: string, format: date-time, description: The next try. It is absent once the work has given up.}
            createTime: {$ref: "#/components/schemas/Time"}
            updateTime: {$ref: "#/components/schemas/Time"}
    Reconciliation:
      description: One gateway's bills of one day, in Beijing time. `paid` and `refunded` are the bills' sums.
      type: object
      required: [date, payType, paid, refunded, differenceCount, differences, createTime]
      properties:
        date: {type: string, format: date}
        payType: {$ref: "#/components/schemas/GatewayPayType"}
        paid: {$ref: "#/components/schemas/Sum"}
        refunded: {$ref: "#/components/schemas/Sum"}
        differenceCount: {type: integer}
        differences: {type: array, items: {$ref: "#/components/schemas/Difference"}, description: "The first 200; `voucherd reconcile` prints all."}
        createTime: {$ref: "#/components/schemas/Time"}
    Difference:
      type: object
      required: [kind, billed, booked]
      properties:
        kind:
          type: string
          enum: [unknown_payment, missing_payment, payment_amount, unknown_refund, missing_refund, refund_amount, unread_bill]
          description: "`unknown` is only in the bill, and `missing` only in voucherd's books. `unread_bill` is a shop's bill that could not be read; `why` has the reason."
        shopId: {type: integer}
        orderId: {$ref: "#/components/schemas/OrderID"}
        number: {type: string, description: The merchant order number.}
        transactionId: {type: string}
        billed: {$ref: "#/components/schemas/Fen"}
        booked: {$ref: "#/components/schemas/Fen"}
        why: {type: string}

    Sum:
      type: object
      required: [count, amount]
      properties:
        count: {type: integer}
        amount: {$ref: "#/components/schemas/Fen"}
    StatementDay:
      description: |
        A move counts on the day on which it was made, so an undo after midnight can make a sum negative.
        `unused` is what is paid but unused at the day's end. The figures of a `closed` day never change.
      type: object
      required: [date, closed, orders, paid, paidBy, redeemed, refunded, unused]
      properties:
        date: {type: string, format: date}
        closed: {type: boolean}
        orders: {type: integer}
        paid: {$ref: "#/components/schemas/Sum"}
        paidBy: {$ref: "#/components/schemas/PaidBy"}
        redeemed: {$ref: "#/components/schemas/Sum"}
        redeemedAt:
          description: |
            Only for a chain: `redeemed`, split by shop. The head comes first, and then the branches that have a sum on that day.
          type: array
          items: {$ref: "#/components/schemas/ShopSum"}
        refunded: {$ref: "#/components/schemas/Sum"}
        unused: {$ref: "#/components/schemas/Sum"}
    ShopStatement:
      description: A shop's books for the whole period. `held` is the prepaid balances that it holds at present.
      type: object
      required: [shopId, shopName, orders, paid, paidBy, redeemed, refunded, unused, held]
      properties:
        shopId: {type: integer}
        shopName: {type: string}
        orders: {type: integer}
        paid: {$ref: "#/components/schemas/Sum"}
        paidBy: {$ref: "#/components/schemas/PaidBy"}
        redeemed: {$ref: "#/components/schemas/Sum"}
        refunded: {$ref: "#/components/schemas/Sum"}
        unused: {$ref: "#/components/schemas/Sum"}
        held: {$ref: "#/components/schemas/Sum"}
    ShopSum:
      allOf:
        - {$ref: "#/components/schemas/Sum"}
        - required: [shopId, shopName]
          properties:
            shopId: {type: integer}
            shopName: {type: string}
    PaidBy:
      type: object
      required: [balance, alipay, wechat, counter]
      properties:
        balance: {$ref: "#/components/schemas/Sum"}
        alipay: {$ref: "#/components/schemas/Sum"}
        wechat: {$ref: "#/components/schemas/Sum"}
        counter: {$ref: "#/components/schemas/Sum"}
        free: {$ref: "#/components/schemas/Sum"}
        other: {$ref: "#/components/schemas/Sum"}
    DailyCount:
      description: "`issued` is the Redis counter, 0 if Redis has lost it. It runs ahead of `orders` where a fault left a gap."
      type: object
      required: [date, issued, orders]
      properties:
        date: {type: string, format: date}
        issued: {type: integer}
        orders: {type: integer}
        redisDown: {type: boolean, description: "Present while the counter cannot be read; `issued` is then 0."}
    ChangeSubject: {type: string, enum: [voucher, shop, staff, key, admin, ban, blog, category]}
    Change:
      type: object
      required: [time, subject, subjectId, action, fields]
      properties:
        time: {$ref: "#/components/schemas/Time"}
        shopId: {type: integer}
        shopName: {type: string}
        actorId: {type: integer, description: Left out for a command.}
        actorName: {type: string}
        subject: {$ref: "#/components/schemas/ChangeSubject"}
        subjectId: {type: integer}
        name: {type: string, description: The subject's name.}
        action: {type: string, enum: [add, edit, remove, restock, withdraw, close]}
        fields: {type: array, items: {$ref: "#/components/schemas/FieldChange"}}
    FieldChange:
      description: "`from` and `to` are as the API shows that field. One that was or became unset is left out. A staff member's `name` has neither, since the log outlives their account."
      type: object
      required: [field]
      properties:
        field: {type: string}
        from: {}
        to: {}
    Profile:
      type: object
      required: [userId, city, introduce, fans, followee, gender, credits, level]
      properties:
        userId: {type: integer}
        city: {type: string}
        introduce: {type: string}
        fans: {type: integer, description: How many follow the user.}
        followee: {type: integer, description: How many the user follows.}
        gender: {type: integer}
        birthday: {type: string, example: "1990-01-31"}
        credits: {type: integer}
        level: {type: integer}
    BlogInput:
      type: object
      required: [shopId, title]
      properties:
        shopId: {type: integer}
        title: {type: string, maxLength: 255}
        content: {type: string, maxLength: 2048, description: "`<br>` is a line break; other tags show as typed."}
        images: {type: string, maxLength: 2048, description: "Addresses that start with `/imgs/` or `http(s)://`, joined by commas."}
    Blog:
      type: object
      required: [id, shopId, userId, title, images, content, liked, comments, createTime, updateTime, name, icon, isLike]
      properties:
        id: {type: integer}
        shopId: {type: integer}
        userId: {type: integer}
        title: {type: string, description: Reads the same as text and as HTML.}
        images: {type: string, description: Joined by commas; empty if there are none.}
        content: {type: string, description: HTML whose only tag is `<br>`.}
        liked: {type: integer}
        comments: {type: integer}
        createTime: {type: string, format: date-time}
        updateTime: {type: string, format: date-time}
        name: {type: string, description: The author's nickname.}
        icon: {type: string, description: The author's icon.}
        isLike: {type: boolean, description: Whether the reader likes it.}
    Feed:
      type: object
      required: [list, minTime, offset]
      properties:
        list: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Blog"}}
        minTime: {type: integer, format: int64, description: "The last blog's time, in epoch milliseconds."}
        offset: {type: integer, description: "Blogs of that millisecond so far, earlier pages included."}

    # The replies of success: Success, and what each adds to it.
    IDSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: integer}}}
    OrderIDSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/OrderID"}}}
    TokenSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: string}}}
    MetaSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Meta"}}}
    ReminderSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Reminder"}}}
    MeSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Me"}}}
    ShopTypesSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/ShopType"}}}}
    ShopSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Shop"}}}
    ShopsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/Shop"}}}}
    StaffListSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/Staff"}}}}
    VoucherSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Voucher"}}}
    VouchersSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/Voucher"}}}}
    DealsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/Deal"}}, total: {type: integer}}}
    StaffVouchersSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/StaffVoucher"}}, total: {type: integer}}}
    PlaceSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Place"}}}
    LeftSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {properties: {data: {$ref: "#/components/schemas/Place"}}}
    MyPlacesSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {total: {type: integer}, data: {type: array, items: {$ref: "#/components/schemas/MyPlace"}}}}
    DrawSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Draw"}}}
    ProgressSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Progress"}}}
    OrderSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Order"}}}
    OrderViewSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/OrderView"}}}
    OrderViewsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/OrderView"}}, total: {type: integer}}}
    OrderSearchSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/OrderView"}}, total: {type: integer}}}
    BalanceSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Balance"}}}
    TopUpSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/TopUp"}}}
    TopUpsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/TopUp"}}, total: {type: integer}}}
    PaymentsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/Payment"}}, total: {type: integer}}}
    PaymentSearchSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/ShopPayment"}}, total: {type: integer}}}
    CheckoutSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Checkout"}}}
    ShopAccountsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/ShopAccounts"}}}
    ReconciliationsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/Reconciliation"}}, total: {type: integer}}}
    WorkListSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/Work"}}, total: {type: integer}}}
    TicketSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Ticket"}}}
    TicketsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/Ticket"}}}}
    OutcomeSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Outcome"}}}
    PreviewSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {oneOf: [{$ref: "#/components/schemas/Ticket"}, {type: array, items: {$ref: "#/components/schemas/Ticket"}}]}}}
    StatementSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/StatementDay"}}}}
    DailyCountsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/DailyCount"}}}}
    UserSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/User"}}}
    UsersSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/User"}}}}
    ProfileSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Profile"}}}
    CountSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: integer}}}
    BooleanSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: boolean}}}
    BlogSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Blog"}}}
    BlogsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/Blog"}}}}
    FeedSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {properties: {data: {$ref: "#/components/schemas/Feed"}}}
    UploadSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: string, pattern: ^/blogs/}}}
    EndingSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/Ending"}}}
    ApiKeysSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/ApiKey"}}}}
    NewApiKeySuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/NewApiKey"}}}
    HeldBalancesSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total, sum], properties: {data: {type: array, items: {$ref: "#/components/schemas/HeldBalance"}}, total: {type: integer}, sum: {$ref: "#/components/schemas/Fen"}}}
    ChangesSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/Change"}}, total: {type: integer}}}
    SiteStatementSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {oneOf: [{$ref: "#/components/schemas/StatementDay"}, {$ref: "#/components/schemas/ShopStatement"}]}}, total: {type: integer}}}
    SearchResultSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {$ref: "#/components/schemas/SearchResult"}}}
    AccountsSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/Account"}}}}
    AccountPageSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/Account"}}, total: {type: integer}}}
    BlogPageSuccess:
      allOf:
        - {$ref: "#/components/schemas/Success"}
        - {required: [data, total], properties: {data: {type: array, items: {$ref: "#/components/schemas/Blog"}}, total: {type: integer}}}
