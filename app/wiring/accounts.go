package wiring

import (
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/provider/sms"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/account"
)

// NewIssuer builds the one service that commands need. It uses only SQL.
func NewIssuer(db *sqldb.DB, clock model.Clock) *account.Issuer {
	users := accountrepo.NewUsers(db)
	return account.NewIssuer(users, accountrepo.NewTokens(db), account.NewDirectory(users, clock), clock)
}

func (b *builder) wireAccounts() {
	codes, tokens, tokenCache := accountrepo.NewLoginCodes(b.Redis), accountrepo.NewTokens(b.DB), accountrepo.NewTokenCache(b.Redis)
	proofs, revoker := account.NewCodeProofs(codes, b.stages), account.NewRevoker(tokenCache, b.notices)
	b.People = account.NewDirectory(b.users, b.Clock)
	b.extender = account.NewExtender(tokens, b.Log)
	b.Sessions = account.NewSessions(tokens, tokenCache, b.notices, NewIssuer(b.DB, b.Clock), b.extender, revoker, b.stages, b.Clock)
	limits := account.NewCodeLimits(b.Config.SMS.HourlyCap, b.Config.HTTP.TrustedProxies)
	b.CodeLogin = account.NewCodeLogin(b.users, codes, proofs, b.Sessions, b.limiter, limits, sms.Senders(b.Config.SMS, b.Log), b.Log)
	b.Passwords = account.NewPasswords(b.users, accountrepo.NewPasswords(b.DB, b.notices), proofs, revoker, b.limiter, b.Clock)
}
