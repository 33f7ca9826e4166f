package account

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Holder is the user who has a phone.
type Holder struct {
	ID     int64
	Banned bool
}

// Ensure returns the phones' users. It stores what newUser makes of each phone that has none.
func (r *Users) Ensure(ctx context.Context, phones []model.Phone, newUser func(model.Phone) model.User) (map[model.Phone]Holder, error) {
	return signUp{r.db, r.db.Read(ctx), r.db.Write(ctx), ""}.ensure(phones, newUser)
}

// signUp finds or makes users, within a transaction or outside one.
type signUp struct {
	db          *sqldb.DB
	read, write *gorm.DB
	lock        string // ends each read
}

func (s signUp) ensure(phones []model.Phone, newUser func(model.Phone) model.User) (map[model.Phone]Holder, error) {
	// In one order, so that two instances with the same new phones do not deadlock.
	phones = seq.Distinct(phones)
	holders := make(map[model.Phone]Holder, len(phones))
	for {
		if err := s.readHolders(phones, holders); err != nil {
			return nil, err
		}
		// Known phones are left out, since even an ignored row uses up an ID.
		if phones = slices.DeleteFunc(phones, func(phone model.Phone) bool { return holders[phone].ID != 0 }); len(phones) == 0 {
			return holders, nil
		}
		args := make([]any, 0, 4*len(phones))
		for _, phone := range phones {
			u := newUser(phone)
			args = append(args, string(u.Phone), u.NickName, u.CreateTime, u.UpdateTime)
		}
		insert := s.db.InsertIgnore() + " INTO tb_user (phone, nick_name, create_time, update_time) VALUES " + repeated("(?,?,?,?)", len(phones))
		if err := s.write.Exec(insert, args...).Error; err != nil {
			return nil, err
		}
	}
}

func (s signUp) readHolders(phones []model.Phone, holders map[model.Phone]Holder) error {
	var phone string
	var h Holder
	q := s.read.Raw("SELECT phone, id, ban_time IS NOT NULL FROM "+s.db.WithIndex("tb_user", "uk_user_phone")+" WHERE phone IN ?"+s.lock, phones)
	return sqldb.EachRow(q, []any{&phone, &h.ID, &h.Banned}, func() { holders[model.Phone(phone)] = h })
}
