package loop

import (
	"os"
	"testing"
)

func sampleState(t testing.TB) []byte {
	encoded, err := os.ReadFile("../../../testdata/formats/loop-state-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestAStateOfVersion1IsRead(t *testing.T) {
	read, err := decodeState(sampleState(t))
	if err != nil || len(read.History.Rounds) != 2 || read.History.Baseline == nil || read.Checkpoint.Report.Head != read.History.Rounds[1].Head {
		t.Errorf("got %+v, %v", read, err)
	}
}

func FuzzDecodeState(f *testing.F) {
	for _, seed := range [][]byte{sampleState(f), []byte("null"), []byte(`{"version": 1}`), []byte(`{"version": 2}`)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		if read, err := decodeState(encoded); err == nil && (read.Version != stateVersion || read.Checkpoint.Report.Head == "") {
			t.Errorf("accepted %+v", read)
		}
	})
}
