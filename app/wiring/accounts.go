package wiring

import (
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/provider/sms"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/account"
)

// NewIssuer builds the one service that commands need. It uses only SQL.
func NewIssuer(db *sqldb.DB, zone *time.Location, clock model.Clock) *account.Issuer {
	users := accountrepo.NewUsers(db)
	admins := account.NewAdmins(users, newChangeLog(db, zone, clock), clock)
	return account.NewIssuer(users, accountrepo.NewTokens(db), account.NewDirectory(users, clock), admins, clock)
}

func (b *builder) wireAccounts() {
	codes, tokens, tokenCache := accountrepo.NewLoginCodes(b.Redis), accountrepo.NewTokens(b.DB), accountrepo.NewTokenCache(b.Redis)
	proofs := account.NewCodeProofs(codes, b.stages)
	b.revoker = account.NewRevoker(b.users, tokens, tokenCache, b.notices)
	b.People = account.NewDirectory(b.users, b.Clock)
	b.extender = account.NewExtender(tokens, b.Log)
	b.Sessions = account.NewSessions(tokens, tokenCache, b.notices, NewIssuer(b.DB, b.Config.Zone, b.Clock), b.extender, b.revoker, b.stages, b.Clock)
	limits := account.NewCodeLimits(b.Config.SMS.HourlyCap, b.Config.HTTP.TrustedProxies)
	b.CodeLogin = account.NewCodeLogin(b.users, codes, proofs, b.Sessions, b.limiter, limits, sms.Senders(b.Config.SMS, b.Log), b.Log)
	b.Passwords = account.NewPasswords(b.users, tokens, proofs, b.revoker, b.limiter, b.Clock)
	b.Phones = account.NewPhones(b.users, tokens, codes, proofs, b.revoker, b.limiter, b.Clock)
	b.Admins = account.NewAdmins(b.users, b.changeLog, b.Clock)
	b.Bans = account.NewBans(b.users, b.revoker, b.changeLog, b.Clock)
}
