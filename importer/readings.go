package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model/form"
)

// kind is what a column holds in hm-dianping, with the ways in which a source may store that.
type kind struct {
	wanted   string    // for a refusal
	readings []reading // the first that fits counts
}

// reading turns a column of some types into the text that a sourceRow has.
type reading struct {
	types []string
	sql   string // {column} is the column, and {text} its trimmed text, or NULL if that is empty
	says  string // for the report; empty for hm-dianping's own way
	// fits must hold for every value, if the type alone does not tell what it means.
	fits func(string) bool
	// provenBy must hold for some value of this column, or of one in its table with the same kind and type.
	provenBy func(string) bool
	zoned    bool // the result depends on the business zone
}

// FLOAT is in none of these, since it keeps only six digits.
var (
	integerTypes  = strings.Fields("tinyint smallint mediumint int bigint")
	textTypes     = strings.Fields("char varchar tinytext text mediumtext longtext enum")
	byteTypes     = strings.Fields("binary varbinary tinyblob blob mediumblob longblob")
	exactTypes    = slices.Concat(textTypes, []string{"decimal"})
	fractionTypes = slices.Concat(exactTypes, []string{"double"})
)

const asText = "NULLIF(TRIM(CAST({column} AS CHAR)), '')"

var (
	asInteger = reading{types: integerTypes, sql: "{column}"}
	asWhole   = reading{types: fractionTypes, fits: isWhole, sql: "CAST(CAST({text} AS DECIMAL(20)) AS SIGNED)", says: "whole numbers"}
	asFloat   = reading{types: []string{"decimal", "double", "float"}, sql: "{column}"}

	// Milliseconds are an instant, which no session's zone can shift.
	asInstant = reading{types: []string{"timestamp"}, sql: "ROUND(UNIX_TIMESTAMP({column}) * 1000)"}
	asEpoch   = reading{types: slices.Concat(integerTypes, exactTypes), fits: isEpoch, says: "Unix seconds or milliseconds",
		sql: "CAST({text} AS SIGNED) * IF(LENGTH({text}) < 13, 1000, 1)"}
	asClock     = reading{types: []string{"datetime", "date"}, sql: "{column}", says: "times in the business zone", zoned: true}
	asClockText = reading{types: textTypes, fits: isClockTime, sql: "{text}", says: "times in the business zone, unless they name an offset", zoned: true}
)

var (
	wholeKind = &kind{"whole numbers", []reading{asInteger, asWhole, {types: []string{"bit"}, sql: "{column} + 0", says: "whole numbers"}}}
	// 80.00 may be yuan, or fen in a column that was only widened. 47.50 can only be yuan.
	moneyKind = &kind{"whole fen in a BIGINT, so multiply yuan by 100", []reading{
		asInteger,
		{types: exactTypes, fits: matches(`^-?\d{1,18}$`), sql: asWhole.sql, says: "fen"},
		{types: fractionTypes, fits: matches(`^0(\.0*)?$`), sql: asWhole.sql, says: "fen"},
		{types: fractionTypes, fits: matches(`^-?\d{1,15}(\.\d{1,2}0*)?$`), provenBy: matches(`\.0*[1-9]`),
			sql: "ROUND(CAST({text} AS DECIMAL(20, 2)) * 100)", says: "yuan"},
	}}
	scoreKind = &kind{"tenths of a star, from 0 to 50", []reading{
		asInteger,
		{types: slices.Concat(fractionTypes, []string{"float"}), fits: within(5),
			sql: "CAST({text} AS DECIMAL(5, 3)) * 10", says: "stars out of 5"},
		asWhole,
	}}
	numberKind  = &kind{"numbers", []reading{asInteger, asFloat, {types: textTypes, fits: within(1e18), sql: "{text}", says: "numbers"}}}
	degreesKind = &kind{"degrees", []reading{asFloat, {types: slices.Concat(integerTypes, textTypes), fits: within(180), sql: "{text}", says: "degrees"}}}
	timeKind    = &kind{"a TIMESTAMP", []reading{asInstant, asClock, asEpoch, asClockText}}
	dateKind    = &kind{"a DATE", []reading{
		{types: asClock.types, sql: "{column}"},
		{types: asInstant.types, sql: asInstant.sql, says: "days in the business zone", zoned: true},
		asClockText,
	}}
	textKind = &kind{"text", []reading{
		{types: slices.Concat(textTypes, byteTypes), sql: "{column}"},
		{types: slices.Concat(integerTypes, []string{"decimal"}), sql: "{text}", says: "text"},
	}}
)

// kindOf goes by a column's name, which means the same in all of hm-dianping's tables.
func kindOf(column string) *kind {
	switch column {
	case "pay_value", "actual_value":
		return moneyKind
	case "score":
		return scoreKind
	case "avg_price":
		return numberKind
	case "x", "y":
		return degreesKind
	case "birthday", "date":
		return dateKind
	case "id", "type", "status", "pay_type", "stock", "sort", "sold", "comments", "liked", "fans", "followee", "gender", "credits", "level", "is_backup":
		return wholeKind
	}
	switch {
	case strings.HasSuffix(column, "_id"):
		return wholeKind
	case strings.HasSuffix(column, "_time"):
		return timeKind
	}
	return textKind
}

// withColumn fills a column into a reading's SQL.
func withColumn(sql, column string) string {
	return strings.ReplaceAll(strings.ReplaceAll(sql, "{text}", asText), "{column}", "`"+column+"`")
}

func matches(pattern string) func(string) bool { return regexp.MustCompile(pattern).MatchString }

func isWhole(value string) bool {
	whole, fraction, _ := strings.Cut(value, ".")
	_, err := strconv.ParseInt(whole, 10, 64)
	return err == nil && strings.Trim(fraction, "0") == ""
}

func within(limit float64) func(string) bool {
	isNumber := matches(`^-?\d+(\.\d+)?$`)
	return func(value string) bool {
		n, _ := strconv.ParseFloat(value, 64)
		return isNumber(value) && -limit <= n && n <= limit
	}
}

// isEpoch takes 0 for none, the years from 2001 to 2286, and the end of 9999, in seconds or milliseconds.
// That leaves out other units, and dates spelt as digits.
var isEpoch = matches(`^(0|([1-9]\d{9}|2534\d{8})(\d{3})?)$`)

var looksLikeSQLTime = matches(`^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?$`)

// isClockTime takes what a DATETIME could hold, a zero date too, and other spellings that begin with the year.
func isClockTime(value string) bool {
	_, _, ok := form.ParseTime(value, time.UTC)
	return looksLikeSQLTime(value) || ok && !isWhole(value) // digits alone are an instant in a sourceRow
}
