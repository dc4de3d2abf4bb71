package harness

import (
	"bytes"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
)

func TestCases(t *testing.T) { scantest.Run(t, "testdata", Scanner) }

func FuzzTestMain(f *testing.F) {
	f.Add([]byte("package a\nfunc TestMain(m *testing.M) {\n\tcode := m.Run()\n\tif code != 0 { os.Exit(zero()) }\n}\nfunc zero() (n int) { return }"))
	f.Add([]byte("package a\nconst ok = 0\nfunc TestMain(*testing.M) { a, b := f(); defer os.Exit() }\nfunc f()"))
	f.Add([]byte("package a\nfunc TestMain(m *testing.M)"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if hits := testMainHits("a_test.go", text); len(hits) > 0 && !bytes.Contains(text, []byte("func")) {
			t.Errorf("found %v with no function", hits)
		}
	})
}
