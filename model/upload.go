package model

import (
	"strings"
	"time"
)

// Limits of uploads. A phone's photo is 2 to 6 MiB, and at most 108 megapixels.
const (
	MaxUploadBytes  = 10 << 20
	MaxUploadPixels = 120_000_000
	QuotaBytes      = 500 << 20
	QuotaFiles      = 2000
)

// ImagePrefix is where the upload folder is served.
const ImagePrefix = "/imgs"

// UploadName returns an upload's name, given that or its address.
func UploadName(typed string) string {
	return strings.TrimPrefix("/"+strings.TrimLeft(typed, "/"), ImagePrefix)
}

// Upload records who stored a picture.
type Upload struct {
	Name       string `gorm:"primaryKey"` // the path after ImagePrefix, such as /blogs/a/b/….png
	UserID     int64
	Size       int64
	CreateTime time.Time
}

// Usage is what one user's uploads add up to.
type Usage struct{ Files, Bytes int64 }

// Admit refuses one more file of the given size if it would pass the quota.
func (u Usage) Admit(size int64) error {
	if u.Files < QuotaFiles && u.Bytes+size <= QuotaBytes {
		return nil
	}
	return Refuse(CodeQuotaExceeded, "图片空间已满（每人最多 %d 张、%d MiB）",
		"Your picture quota of %d files or %d MiB is used up", QuotaFiles, QuotaBytes>>20)
}
