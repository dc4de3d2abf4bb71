package packet

import (
	"os"
	"testing"
)

func FuzzEnvelope(f *testing.F) {
	sample, err := os.ReadFile("../../../testdata/formats/packet-v1/" + EnvelopeFile)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add(sample[:len(sample)/2])
	f.Add([]byte(`{"payload": "bnVsbA==", "signatures": [null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		envelope, claim, damage := open(data)
		if damage != "" {
			return
		}
		var result Verification
		if result.checkSignature(t.Context(), envelope, claim, Key{}); result.Signature == "trusted" {
			t.Error("a packet was trusted with no key to check it against")
		}
	})
}
