package form

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/model"
)

func FuzzParsePhone(f *testing.F) {
	for _, typed := range []string{
		"13800000001", "+86 138 0000 0001", "(+86)138-0000-0001", "＋８６　１３８００００００01", "\u202a138\u00a00000\u20110001\u202c", "86 13800000001",
		"138\ufe0d-0000-0001", "138\U000e0100 0000\u034f0001\u3164", "138\u22120000\u20530001", "﹢86【138】0000。0001", "١٣٨٠٠٠٠٠٠٠١",
		"𝟏𝟑𝟖𝟘𝟘𝟘𝟘𝟘𝟘𝟘𝟙", "1\ufe0f\u20e33800000001",
	} {
		phone, err := ParsePhone(typed)
		require.NoError(f, err, typed)
		require.EqualValues(f, "13800000001", phone, typed)
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		phone, err := ParsePhone(typed)
		if err != nil {
			assert.Empty(t, phone)
			return
		}
		assert.Regexp(t, `^1[3-9][0-9]{9}$`, string(phone))
		again, err := ParsePhone(string(phone))
		assert.NoError(t, err)
		assert.Equal(t, phone, again)
	})
}

func TestDemoPhonesCanBeLookedUpButNotLoggedInWith(t *testing.T) {
	_, err := ParsePhone("10000000001")
	assert.ErrorIs(t, err, model.ErrInvalidPhone)
	phone, err := ParseAccountPhone("100 0000 0001")
	assert.NoError(t, err)
	assert.Equal(t, "100****0001", phone.Masked())
}
