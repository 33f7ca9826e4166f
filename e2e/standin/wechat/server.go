// Package wechat stands in for WeChat Pay's API v3, and for WeChat's OAuth, on one loopback address.
// Its one merchant takes money for itself, and as a service provider for the shops of AddShop.
package wechat

import (
	"crypto/x509"
	"math/big"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/e2e/standin/paycore"
)

// The merchant's account. None of it is real.
const (
	MchID          = "1900000001"
	AppID          = "wx00000000standin1"
	AppSecret      = "standin0app0secret00000000000001"
	APIv3Key       = "standin0api0v30key00000000000001"
	CertSerial     = "5D00000000000000000000000000000000000001"
	PublicKeyID    = "PUB_KEY_ID_0119000000012020010100000000000001"
	PlatformSerial = "7E00000000000000000000000000000000000002"
)

// Options say how to start. The zero value suits a test.
type Options struct {
	paycore.Options
	// PlatformCertificate signs with that, as for a merchant who has yet to switch to the public key.
	PlatformCertificate bool
}

// Server is the running stand-in. Most of its controls are those of the embedded Gateway.
type Server struct {
	*paycore.Gateway

	mu             sync.Mutex
	hasCertificate bool
	useCertificate bool
	shops          []string
	codes          map[string]*authorization
}

// Start serves until Stop.
func Start(o Options) (*Server, error) {
	s := &Server{hasCertificate: o.PlatformCertificate, useCertificate: o.PlatformCertificate, codes: map[string]*authorization{}}
	var err error
	s.Gateway, err = paycore.Listen(o.Options, paycore.Protocol{
		Name:         "微信支付 WeChat Pay",
		Attempts:     16,
		Visit:        s.visit,
		Notification: s.notification,
		Acknowledged: func(status int, _ string) bool { return status == http.StatusOK || status == http.StatusNoContent },
		ReturnLink:   func(t paycore.Trade) string { return t.ReturnURL },
	})
	if err != nil {
		return nil, err
	}
	s.Serve(s.routes())
	return s, nil
}

// ForTest serves until the test ends, and gives voucherd's settings.
func ForTest(t testing.TB, o Options) (*Server, config.WeChat) {
	t.Helper()
	s, err := Start(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	settings, err := s.WriteSettings(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return s, settings
}

func (s *Server) routes() *http.ServeMux {
	mux := http.NewServeMux()
	for _, base := range []string{"/v3/pay/transactions", partnerPath} {
		for _, channel := range []string{jsapi, h5, native} {
			mux.Handle("POST "+base+"/"+channel, s.api(paycore.OpOpen, s.open))
		}
		mux.Handle("GET "+base+"/out-trade-no/{number}", s.api(paycore.OpQuery, s.query))
		mux.Handle("POST "+base+"/out-trade-no/{number}/close", s.api(paycore.OpClose, s.close))
	}
	mux.Handle("POST /v3/refund/domestic/refunds", s.api(paycore.OpRefund, s.refund))
	mux.Handle("GET /v3/refund/domestic/refunds/{number}", s.api(paycore.OpRefundQuery, s.queryRefund))
	mux.Handle("GET /v3/bill/tradebill", s.api(paycore.OpBill, s.bill))
	mux.Handle("GET "+downloadPath, s.api(paycore.OpBillDownload, s.download))
	mux.Handle("/v3/", s.api(paycore.OpOther, func(*request) (any, error) { return nil, refuse("NOT_FOUND", "no such operation") }))
	mux.HandleFunc("GET "+h5Path, s.showH5Page)
	mux.HandleFunc("GET /connect/oauth2/authorize", s.authorize)
	mux.HandleFunc("GET /sns/oauth2/access_token", s.exchangeCode)
	return mux
}

// WriteSettings puts the merchant's key files in a folder, and gives voucherd's settings.
// They name the platform certificate only if the stand-in was started with it.
func (s *Server) WriteSettings(dir string) (config.WeChat, error) {
	settings := config.WeChat{
		MchID: MchID, AppID: AppID, AppSecret: AppSecret, APIv3Key: APIv3Key, CertSerial: CertSerial, PublicKeyID: PublicKeyID, BaseURL: s.URL,
		PrivateKeyFile: filepath.Join(dir, "wechat_apiclient_key.pem"),
		PublicKeyFile:  filepath.Join(dir, "wechat_pub_key.pem"),
	}
	files := map[string][]byte{
		settings.PrivateKeyFile: paycore.PrivatePEM(s.Keys.Merchant),
		settings.PublicKeyFile:  paycore.PublicPEM(s.Keys.Gateway),
	}
	if s.hasCertificate {
		settings.PlatformCertFile = filepath.Join(dir, "wechat_platform_cert.pem")
		files[settings.PlatformCertFile] = paycore.CertificatePEM(s.platformCertificate())
	}
	return settings, paycore.WriteFiles(files)
}

func (s *Server) platformCertificate() *x509.Certificate {
	serial, _ := new(big.Int).SetString(PlatformSerial, 16)
	return paycore.Certify("WeChat Pay platform", serial, s.Keys.Authority.Public(), nil, s.Keys.Authority)
}

// SignWithCertificate switches between the platform certificate and the public key, as WeChat does during a changeover.
func (s *Server) SignWithCertificate(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.useCertificate = on
}

// AddShop signs up a sub-merchant, and returns its sub_mchid. Every run gives the same series.
func (s *Server) AddShop() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := strconv.Itoa(1900001001 + len(s.shops))
	s.shops = append(s.shops, id)
	return id
}

func (s *Server) checkShop(subMchID string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if subMchID != "" && !slices.Contains(s.shops, subMchID) {
		return refuse("NO_AUTH", "受理关系不存在")
	}
	return nil
}
