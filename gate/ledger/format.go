package ledger

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	formatVersion = 1
	// maxUnpacked bounds what a packed ledger can expand to.
	maxUnpacked = 32 << 20
)

// ErrNewer marks a ledger that is whole but was written by a later release.
var ErrNewer = errors.New("the ledger was written by a newer gauntlet; upgrade to read it")

type stored struct {
	Version int `json:"version"`
	Ledger
}

// Encode returns the ledger's stored form, which is versioned JSON.
func (l Ledger) Encode() ([]byte, error) {
	return json.Marshal(stored{formatVersion, l})
}

// Decode reads what Encode wrote, in this release or an earlier one.
func Decode(data []byte) (Ledger, error) {
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return Ledger{}, fmt.Errorf("the ledger is not valid JSON: %w", err)
	}
	if header.Version > formatVersion {
		return Ledger{}, ErrNewer
	}
	if header.Version < 1 {
		return Ledger{}, errors.New("the ledger has no format version")
	}
	var read stored
	if err := json.Unmarshal(data, &read); err != nil {
		return Ledger{}, fmt.Errorf("the ledger has a field of the wrong type: %w", err)
	}
	for i, round := range read.Rounds {
		if round.Number != i+1 || round.Verdict == "" || (round.Scored && round.Score == nil) {
			return Ledger{}, fmt.Errorf("round %d of the ledger is missing or incomplete", i+1)
		}
	}
	return read.Ledger, nil
}

// Pack returns the stored form compressed, as base64 that is safe inside an
// HTML comment.
func (l Ledger) Pack() (string, error) {
	data, err := l.Encode()
	if err != nil {
		return "", err
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, err = zipper.Write(data)
	if err = errors.Join(err, zipper.Close()); err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes()), nil
}

// Unpack reads what Pack wrote.
func Unpack(packed string) (Ledger, error) {
	unzipper, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return Ledger{}, fmt.Errorf("the ledger's data cannot be unpacked: %w", err)
	}
	data, err := io.ReadAll(io.LimitReader(unzipper, maxUnpacked))
	if err != nil {
		return Ledger{}, fmt.Errorf("the ledger's data cannot be unpacked: %w", err)
	}
	return Decode(data)
}
