package ledger_test

import (
	"errors"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

func TestReleasedFormatOpensWhole(t *testing.T) {
	sample, err := os.ReadFile("../../testdata/formats/ledger-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	history, err := ledger.Decode(sample)
	if err != nil {
		t.Fatal(err)
	}
	again, err := history.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(sample), string(again)); diff != "" {
		t.Errorf("the sample lost something on the way through:\n%s", diff)
	}
}

func TestPackRoundTrips(t *testing.T) {
	history, _ := play(judged(found("a"), proof(gate.StatusFail)), judged(found(), critic(9.5)))
	packed, err := history.Pack()
	if err != nil {
		t.Fatal(err)
	}
	got, err := ledger.Unpack(packed)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(history, got); diff != "" {
		t.Error(diff)
	}
	if _, err := ledger.Unpack(packed[:len(packed)-8]); err == nil {
		t.Error("a ledger that was cut short was accepted")
	}
}

var damaged = []string{
	"", "null", "{}", `{"version":1,"rounds":[`, `{"version":1,"rounds":"x"}`,
	`{"version":1,"rounds":[{"number":2,"verdict":"PASS"}]}`,
	`{"version":1,"rounds":[{"number":1,"verdict":"PASS","scored":true}]}`,
}

func TestDamageIsToldFromANewerFormat(t *testing.T) {
	for _, data := range damaged {
		if _, err := ledger.Decode([]byte(data)); err == nil || errors.Is(err, ledger.ErrNewer) {
			t.Errorf("Decode(%q) = %v, want damage", data, err)
		}
	}
	if _, err := ledger.Decode([]byte(`{"version":2,"rounds":"anything"}`)); !errors.Is(err, ledger.ErrNewer) {
		t.Errorf("got %v, want ErrNewer", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range damaged {
		f.Add(data)
	}
	f.Add(`{"version":1,"rounds":[{"number":1,"head":"a","verdict":"FAIL","open":-3,"score":8,"scored":true}]}`)
	f.Fuzz(func(t *testing.T, data string) {
		history, err := ledger.Decode([]byte(data))
		if err != nil {
			return
		}
		next, report := history.Record(judged(found("a"), critic(5)))
		if report.Round < 1 || next.Rounds[report.Round-1].Verdict != gate.VerdictFail {
			t.Errorf("round %d was not recorded", report.Round)
		}
	})
}
