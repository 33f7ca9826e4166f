package model

// MaxFollows bounds the work of one page of a feed, which looks at every followed author.
const MaxFollows = 5000

// ErrFollowsFull refuses a follow beyond MaxFollows.
var ErrFollowsFull = Refuse(CodeQuotaExceeded, "最多关注 %d 人", "You can follow at most %d people", MaxFollows)
