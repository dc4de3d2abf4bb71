package output

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// ledgerName is where a branch's ledger is stored; "" is a detached head. The
// digest keeps long names, and names that differ only in case, apart.
func ledgerName(branch string) string {
	sum := sha256.Sum256([]byte(branch))
	return fmt.Sprintf("%s/%.100s-%x.json", ledgersDir, url.PathEscape(cmp.Or(branch, "HEAD")), sum[:4])
}

// Ledger returns the branch's ledger. One that is damaged is moved aside, and
// the note says where to.
func (f *Folder) Ledger(branch string) (_ ledger.Ledger, note string, _ error) {
	name := ledgerName(branch)
	data, err := f.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return ledger.Ledger{PerTree: true}, "", nil
	} else if err != nil {
		return ledger.Ledger{}, "", fmt.Errorf("cannot read the ledger; mend or move %s: %w", filepath.Join(f.Path, name), err)
	}
	history, damage := ledger.Decode(data)
	if damage == nil {
		return history, "", nil
	}
	if errors.Is(damage, ledger.ErrNewer) {
		return ledger.Ledger{}, "", fmt.Errorf("%s: %w", filepath.Join(f.Path, name), damage)
	}
	sum := sha256.Sum256(data)
	aside := fmt.Sprintf("%s.damaged-%x", name, sum[:4])
	if err := f.root.Rename(name, aside); err != nil {
		return ledger.Ledger{}, "", fmt.Errorf("the ledger is damaged (%w) and cannot be moved aside: %w", damage, err)
	}
	note = fmt.Sprintf("The ledger was damaged (%v). It is kept as %s in the output folder, and the rounds start again.", damage, aside)
	return ledger.Ledger{PerTree: true}, note, nil
}

// PeekLedger reads a branch's ledger in a folder that another run may hold. One
// that cannot be read is empty.
func PeekLedger(dir, branch string) ledger.Ledger {
	data, _ := os.ReadFile(filepath.Join(dir, ledgerName(branch))) // No data is damage, too.
	history, damage := ledger.Decode(data)
	if damage != nil {
		return ledger.Ledger{}
	}
	return history
}

// SaveLedger stores the branch's ledger.
func (f *Folder) SaveLedger(branch string, history ledger.Ledger) error {
	data, err := history.Encode()
	if err != nil {
		return err
	}
	return f.Write(ledgerName(branch), data)
}
