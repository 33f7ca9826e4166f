package sqldb

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/voucherd/voucherd/model"
)

// One returns the query's only row, or the error missing if it has none.
func One[T any](q *gorm.DB, missing error) (*T, error) {
	var rows []T
	if err := q.Limit(1).Find(&rows).Error; err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, missing
	}
	return &rows[0], nil
}

// All returns the query's rows.
func All[T any](q *gorm.DB) ([]T, error) {
	var rows []T
	err := q.Find(&rows).Error
	return rows, err
}

// Column returns one column of the query's rows.
func Column[T any](q *gorm.DB, name string) ([]T, error) {
	var values []T
	err := q.Pluck(name, &values).Error
	return values, err
}

// Exists reports whether the query has a row.
func Exists(q *gorm.DB) (bool, error) {
	var ones []int
	err := q.Select("1").Limit(1).Scan(&ones).Error
	return len(ones) > 0, err
}

// NewestFirst is the order of every list by time.
const NewestFirst = "create_time DESC, id DESC"

// Paged returns one page of the query's rows, and the count of them all.
func Paged[T any](q *gorm.DB, order string, page model.Page) (list model.List[T], err error) {
	q = q.Model(new(T)).Session(&gorm.Session{})
	if err := q.Count(&list.Total).Error; err != nil {
		return list, err
	}
	list.Items, err = All[T](q.Order(order).Offset(page.Offset()).Limit(page.Size))
	return list, err
}

// During keeps the rows that were made in the period.
func During(q *gorm.DB, period model.Period) *gorm.DB {
	if !period.From.IsZero() {
		q = q.Where("create_time >= ?", period.From)
	}
	if !period.To.IsZero() {
		q = q.Where("create_time < ?", period.To)
	}
	return q
}

// LockRows makes a query lock the rows that it reads.
var LockRows = clause.Locking{Strength: clause.LockingStrengthUpdate}
