package importer

import "strings"

// sourceColumns are the columns of hm-dianping's tables, the key first.
var sourceColumns = map[string][]string{
	"tb_user":            strings.Fields("id phone password nick_name icon create_time update_time"),
	"tb_user_info":       strings.Fields("user_id city introduce fans followee gender birthday credits level create_time update_time"),
	"tb_shop_type":       strings.Fields("id name icon sort"),
	"tb_shop":            strings.Fields("id name type_id images area address x y avg_price sold comments score open_hours create_time update_time"),
	"tb_voucher":         strings.Fields("id shop_id title sub_title rules pay_value actual_value type status create_time update_time"),
	"tb_seckill_voucher": strings.Fields("voucher_id stock begin_time end_time"),
	"tb_voucher_order":   strings.Fields("id user_id voucher_id pay_type status create_time pay_time use_time refund_time update_time"),
	"tb_blog":            strings.Fields("id shop_id user_id title images content liked comments create_time update_time"),
	"tb_blog_comments":   strings.Fields("id user_id blog_id parent_id answer_id content liked status create_time update_time"),
	"tb_follow":          strings.Fields("id user_id follow_user_id create_time"),
	"tb_sign":            strings.Fields("id user_id date is_backup"),
}

// sourceQuery selects rows of hm-dianping's, in the order that converter needs.
//
// {tb_name} is a table as source.tableSQL gives it. {shop} and
// {voucher} are IDs that no row has or refers to. The source does the joining
// and sorting, which keeps the import's memory flat. Old servers are common, so
// there is no WITH and no window function.
type sourceQuery string

// cells selects columns of the table with the given alias.
func cells(alias, columns string) string {
	var list []string
	for column := range strings.FieldsSeq(columns) {
		list = append(list, alias+".`"+column+"`")
	}
	return strings.Join(list, ", ")
}

const (
	// The casts give a UNION one type, and turn an ID beyond 63 bits into none.
	orderVoucher = "IF(CAST(o.voucher_id AS SIGNED) > 0, CAST(o.voucher_id AS SIGNED), {voucher})"
	voucherHome  = "IF(CAST(v.shop_id AS SIGNED) > 0, CAST(v.shop_id AS SIGNED), {shop})"

	// Each of these lists the IDs that exist or are referred to.
	everyUser = `(SELECT CAST(id AS SIGNED) AS id FROM {tb_user} t
		UNION SELECT CAST(user_id AS SIGNED) FROM {tb_user_info} t UNION SELECT CAST(user_id AS SIGNED) FROM {tb_voucher_order} t
		UNION SELECT CAST(user_id AS SIGNED) FROM {tb_blog} t UNION SELECT CAST(user_id AS SIGNED) FROM {tb_blog_comments} t
		UNION SELECT CAST(user_id AS SIGNED) FROM {tb_follow} t UNION SELECT CAST(follow_user_id AS SIGNED) FROM {tb_follow} t
		UNION SELECT CAST(user_id AS SIGNED) FROM {tb_sign} t)`
	everyVoucher = `(SELECT CAST(id AS SIGNED) AS id FROM {tb_voucher} t UNION SELECT CAST(voucher_id AS SIGNED) FROM {tb_seckill_voucher} t
		UNION SELECT ` + orderVoucher + ` FROM {tb_voucher_order} o)`
	everyShop = `(SELECT CAST(id AS SIGNED) AS id FROM {tb_shop} t UNION SELECT CAST(shop_id AS SIGNED) FROM {tb_blog} t
		UNION SELECT ` + voucherHome + ` FROM ` + everyVoucher + ` e LEFT JOIN {tb_voucher} v ON v.id = e.id)`
)

var offerCells = "v.id AS voucher, p.id AS shop, " + voucherHome + " AS home, s.voucher_id AS sale, " + cells("v", "title pay_value actual_value type")

// What an import reads.
var (
	oddPhonesQuery = sourceQuery("SELECT phone FROM {tb_user} u GROUP BY phone HAVING MAX(LENGTH(phone)) <> 11 OR COUNT(*) > 1")
	// A phone's plain spelling is its shortest, so the user who has that comes first.
	usersQuery = sourceQuery("SELECT e.id, u.id IS NULL AS gone, " + cells("u", "phone password nick_name icon create_time update_time") +
		" FROM " + everyUser + " e LEFT JOIN {tb_user} u ON u.id = e.id WHERE e.id > 0 ORDER BY LENGTH(u.phone), e.id")
	profilesQuery = sourceQuery("SELECT t.user_id AS id, " + everyCell("tb_user_info") + " FROM {tb_user_info} t ORDER BY t.user_id")
	signsQuery    = sourceQuery("SELECT " + everyCell("tb_sign") + " FROM {tb_sign} t ORDER BY t.user_id, t.date, t.id")
	followsQuery  = sourceQuery("SELECT " + everyCell("tb_follow") + " FROM {tb_follow} t ORDER BY t.user_id, t.follow_user_id, t.id")
	blogsQuery    = sourceQuery("SELECT " + everyCell("tb_blog") + " FROM {tb_blog} t ORDER BY t.id")
	commentsQuery = sourceQuery("SELECT b.id AS blog, " + everyCell("tb_blog_comments") +
		" FROM {tb_blog_comments} t LEFT JOIN {tb_blog} b ON b.id = t.blog_id ORDER BY t.id")

	shopTypesQuery = sourceQuery("SELECT " + everyCell("tb_shop_type") + " FROM {tb_shop_type} t ORDER BY t.id")
	shopsQuery     = sourceQuery("SELECT e.id, s.id IS NULL AS gone, e.id = {shop} AS spare, k.id AS known_type, " +
		cells("s", "name type_id images area address x y avg_price sold comments score open_hours create_time update_time") +
		" FROM " + everyShop + " e LEFT JOIN {tb_shop} s ON s.id = e.id LEFT JOIN {tb_shop_type} k ON k.id = s.type_id WHERE e.id > 0 ORDER BY e.id")
	vouchersQuery = sourceQuery("SELECT e.id, v.id IS NULL AS gone, n.live, n.unpaid, " + offerCells + ", " +
		cells("v", "sub_title rules status create_time update_time") + ", " + cells("s", "stock begin_time end_time") +
		" FROM " + everyVoucher + ` e LEFT JOIN {tb_voucher} v ON v.id = e.id LEFT JOIN {tb_seckill_voucher} s ON s.voucher_id = e.id
		LEFT JOIN {tb_shop} p ON p.id = v.shop_id
		LEFT JOIN (SELECT voucher_id, COUNT(*) AS live, SUM(status = 1) AS unpaid FROM {tb_voucher_order} o
			WHERE status IN (1, 2, 3) GROUP BY voucher_id) n ON n.voucher_id = e.id
		ORDER BY home, e.id`)
	ordersQuery = sourceQuery("SELECT " + orderVoucher + " AS voucher_id, " + offerCells + ", " +
		cells("o", "id user_id pay_type status create_time pay_time use_time refund_time update_time") +
		` FROM {tb_voucher_order} o LEFT JOIN {tb_voucher} v ON v.id = o.voucher_id LEFT JOIN {tb_seckill_voucher} s ON s.voucher_id = o.voucher_id
		LEFT JOIN {tb_shop} p ON p.id = v.shop_id
		ORDER BY home, GREATEST(IFNULL(CAST(o.user_id AS SIGNED), 0), 0), o.voucher_id, o.id`)
)

func everyCell(table string) string { return cells("t", strings.Join(sourceColumns[table], " ")) }
