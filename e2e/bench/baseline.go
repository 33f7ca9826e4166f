package main

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"
	mysqldriver "github.com/go-sql-driver/mysql"
	"github.com/redis/go-redis/v9"
	"gorm.io/driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
)

// serveBaselines serves an empty Gin handler, and the plain way to sell: one
// INCR and one transaction for each order. That has voucherd's tables, pool
// size and driver settings, and does no more than it must: it looks up no
// token, and leaves repeat buyers to the unique key.
func serveBaselines(addr string) error {
	cfg, err := config.Load("")
	if err != nil {
		return err
	}
	dsn, err := mysqldriver.ParseDSN(cfg.Database.DSN)
	if err != nil {
		return err
	}
	dsn.InterpolateParams, dsn.Params = true, map[string]string{"transaction_isolation": "'READ-COMMITTED'"}
	db, err := gorm.Open(mysql.Open(dsn.FormatDSN()), &gorm.Config{SkipDefaultTransaction: true, Logger: logger.Discard})
	if err != nil {
		return err
	}
	pool, err := db.DB()
	if err != nil {
		return err
	}
	pool.SetMaxOpenConns(cfg.Database.MaxConns)
	pool.SetMaxIdleConns(cfg.Database.MaxConns)
	counter := redis.NewClient(&redis.Options{Addr: cfg.Redis.Addrs[0], DB: cfg.Redis.DB})

	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.Any("/healthz", func(c *gin.Context) { c.Status(http.StatusOK) })
	router.POST("/voucher-order/seckill/:id", func(c *gin.Context) {
		id, err := sellOne(c, db, counter)
		if err != nil {
			c.JSON(http.StatusInternalServerError, gin.H{"success": false, "errorMsg": err.Error()})
			return
		}
		c.JSON(http.StatusOK, gin.H{"success": true, "data": id})
	})
	return router.Run(addr)
}

func sellOne(c *gin.Context, db *gorm.DB, counter *redis.Client) (model.OrderID, error) {
	voucherID, err := strconv.ParseInt(c.Param("id"), 10, 64)
	if err != nil {
		return 0, err
	}
	order := model.NewOrder(&model.Voucher{ID: voucherID, ShopID: 1, Title: "100元代金券", PayValue: 8000, ActualValue: 10000,
		Type: model.VoucherSeckill}, model.Stored(time.Now()))
	if order.UserID, err = strconv.ParseInt(c.GetHeader("Authorization"), 10, 64); err != nil {
		return 0, err
	}
	id, err := incrID(c.Request.Context(), counter)
	if err != nil {
		return 0, err
	}
	order.ID = model.OrderID(id)
	return order.ID, db.Transaction(func(tx *gorm.DB) error {
		taken := tx.Exec("UPDATE tb_seckill_voucher SET stock = stock - 1 WHERE voucher_id = ? AND stock > 0", voucherID)
		if taken.Error != nil || taken.RowsAffected == 0 {
			return errors.Join(model.ErrSoldOut, taken.Error)
		}
		return tx.Table("tb_voucher_order").Create(&order).Error
	})
}

// incrID makes an ID as hm-dianping does.
func incrID(ctx context.Context, counter *redis.Client) (int64, error) {
	now := time.Now()
	n, err := counter.Incr(ctx, "icr:baseline:"+now.Format("2006:01:02")).Result()
	return idworker.Floor(now) | n, err
}
