package harness

import (
	"bytes"
	"image/png"
	"testing"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
	"github.com/stretchr/testify/require"
)

// ScanQR returns the text in a PNG of a QR code. Pictures cannot be compared instead: when two masks
// score alike the encoder takes either, so one text has several right pictures.
func ScanQR(t testing.TB, encoded []byte) string {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(encoded))
	require.NoError(t, err)
	bitmap, err := gozxing.NewBinaryBitmapFromImage(picture)
	require.NoError(t, err)
	// The search for a code inside a photograph can take data for a corner mark.
	result, err := qrcode.NewQRCodeReader().Decode(bitmap, map[gozxing.DecodeHintType]any{gozxing.DecodeHintType_PURE_BARCODE: true})
	require.NoError(t, err)
	return result.GetText()
}
