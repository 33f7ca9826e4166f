package idworker_test

import (
	"context"
	"fmt"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/pkg/idworker"
)

func Example() {
	// An in-process Redis with a stopped clock stands in for a server.
	server, err := miniredis.Run()
	if err != nil {
		panic(err)
	}
	defer server.Close()
	server.SetTime(time.Date(2026, 11, 11, 10, 0, 0, 0, time.UTC))

	client := redis.NewClient(&redis.Options{Addr: server.Addr(), ContextTimeoutEnabled: true})
	worker, err := idworker.New(client, idworker.Options{})
	if err != nil {
		panic(err)
	}

	ctx := context.Background()
	ids, err := worker.NextN(ctx, "order", 3)
	if err != nil {
		panic(err)
	}
	// An empty Redis may have been emptied just now, so IDs start a second later.
	for _, id := range ids {
		fmt.Println(idworker.Time(id).Format(time.RFC3339), id&0xffffffff)
	}
	count, err := worker.Count(ctx, "order", idworker.Time(ids[0]))
	fmt.Println(count, err)
	// Output:
	// 2026-11-11T10:00:01Z 1
	// 2026-11-11T10:00:01Z 2
	// 2026-11-11T10:00:01Z 3
	// 3 <nil>
}
