// This program sells, pays and redeems a voucher through a client that is generated from openapi.yaml:
//
//	oapi-codegen -generate types,client -package main -o api.go openapi.yaml
//	go run . URL SHOP_ID OWNER_TOKEN BUYER_TOKEN
//
// A reply with HTTP 200 is a success or a refusal: AsRefusal tells which, and As…Success has the data.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"
)

func main() {
	ctx, shopID := context.Background(), must(strconv.Atoi(os.Args[2]))
	owner, buyer := clientOf(os.Args[3]), clientOf(os.Args[4])

	orderID := buy(ctx, buyer, publish(ctx, owner, shopID))
	code := pay(ctx, owner, buyer, shopID, orderID)
	redeem(ctx, owner, shopID, code)

	stranger := must(clientOf("").GetOrderWithResponse(ctx, orderID))
	fmt.Printf("%s: HTTP %d\n", stranger.JSONDefault.Code, stranger.StatusCode())
}

func publish(ctx context.Context, owner *ClientWithResponses, shopID int) (saleID int) {
	published := must(owner.PublishSaleWithResponse(ctx, nil, NewSale{
		ShopId: shopID, Title: "Noodles", PayValue: 1000, ActualValue: 3000, Stock: 10, PayWithin: new(900),
		BeginTime: time.Now().Add(-time.Hour), EndTime: time.Now().Add(time.Hour),
	}))
	saleID = must(accepted(published.JSON200).AsIDSuccess()).Data

	edited := must(owner.UpdateVoucherWithResponse(ctx, saleID, VoucherInput{PayValue: new(Fen(1200))}))
	sale := must(accepted(edited.JSON200).AsVoucherSuccess()).Data
	fmt.Printf("repriced to %d, with %d s to pay\n", sale.PayValue, *sale.PayWithin)
	return saleID
}

func buy(ctx context.Context, buyer *ClientWithResponses, saleID int) OrderID {
	at := func(price Fen) *OrderIDReply {
		return must(buyer.BuyInSaleWithResponse(ctx, saleID, &BuyInSaleParams{PayValue: &price})).JSON200
	}
	stale := must(at(1000).AsRefusal())
	price := must(stale.Data.AsFen())
	fmt.Printf("%s: %d\n", stale.Code, price)

	orderID := must(accepted(at(price)).AsOrderIDSuccess()).Data
	fmt.Println("bought", orderID)

	again := must(at(price).AsRefusal())
	fmt.Printf("%s: %s\n", again.Code, must(again.Data.AsOrderID()))
	return orderID
}

func pay(ctx context.Context, owner, buyer *ClientWithResponses, shopID int, orderID OrderID) (redeemCode string) {
	fmt.Println(must(must(buyer.PayOrderWithResponse(ctx, orderID)).JSON200.AsRefusal()).Code)

	me := must(accepted(must(buyer.GetMeWithResponse(ctx)).JSON200).AsMeSuccess()).Data
	accepted(must(owner.TopUpWithResponse(ctx, shopID, &TopUpParams{IdempotencyKey: orderID}, TopUpInput{Phone: &me.Phone, Amount: 2000})).JSON200)

	paid := must(buyer.PayOrderWithResponse(ctx, orderID))
	fmt.Println("paid: status", must(accepted(paid.JSON200).AsOrderSuccess()).Data.Status)

	order := must(buyer.GetOrderWithResponse(ctx, orderID))
	return *must(accepted(order.JSON200).AsOrderViewSuccess()).Data.RedeemCode
}

// redeem acts as a till does, with an API key.
func redeem(ctx context.Context, owner *ClientWithResponses, shopID int, code string) {
	made := must(owner.CreateApiKeyWithResponse(ctx, shopID, ApiKeyInput{Name: "Till", Scopes: []Scope{"redeem"}}))
	till := clientOf(must(accepted(made.JSON200).AsNewApiKeySuccess()).Data.Key)

	first := must(till.RedeemWithResponse(ctx, shopID, nil, CounterInput{Code: &code}))
	fmt.Println("redeemed: status", must(accepted(first.JSON200).AsTicketSuccess()).Data.Status)

	second := must(must(till.RedeemWithResponse(ctx, shopID, nil, CounterInput{Code: &code})).JSON200.AsRefusal())
	fmt.Printf("%s: status %d\n", second.Code, must(second.Data.AsStanding()).Status)
}

func clientOf(token string) *ClientWithResponses {
	return must(NewClientWithResponses(os.Args[1], WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", token)
		return nil
	})))
}

// accepted ends the program unless the reply is a success. It is nil with any HTTP status but 200.
func accepted[R interface{ AsRefusal() (Refusal, error) }](reply *R) R {
	if reply == nil {
		log.Fatalf("no %T: the HTTP status was not 200", reply)
	}
	if refusal := must((*reply).AsRefusal()); !refusal.Success {
		log.Fatalf("%s: %s", refusal.Code, refusal.ErrorMsg)
	}
	return *reply
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
