package model

// MaxFeedTime is the start of the year 9999 in epoch milliseconds. Any SQL store can compare it.
const MaxFeedTime = 253370764800000

// FeedCursor is a place in a feed: at MinTime, after Offset blogs of that millisecond.
type FeedCursor struct {
	MinTime int64 `json:"minTime"`
	Offset  int   `json:"offset"`
}

// After returns the place that follows the blogs, which were read from c.
func (c FeedCursor) After(blogs []Blog) FeedCursor {
	for _, blog := range blogs {
		if at := blog.CreateTime.UnixMilli(); at != c.MinTime {
			c = FeedCursor{MinTime: at}
		}
		c.Offset++
	}
	return c
}

// Feed is a page of blogs, and where the next one starts.
type Feed struct {
	List []Blog `json:"list"`
	FeedCursor
}
