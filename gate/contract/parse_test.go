package contract

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// parse reads a contract in which ´ stands for a backtick.
func parse(text string) (Contract, error) {
	return Parse("c.md", []byte(strings.ReplaceAll(text, "´", "`")))
}

func mustParse(t *testing.T, text string) Contract {
	t.Helper()
	parsed, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestSampleContracts(t *testing.T) {
	var samples []struct {
		File, Goal, Error string
		Criteria          int
		Proofs            []string
		MaxRounds         int `json:"max_rounds"`
	}
	index, err := os.ReadFile("testdata/forms.json")
	if err := errors.Join(err, json.Unmarshal(index, &samples)); err != nil {
		t.Fatal(err)
	}
	for _, sample := range samples {
		t.Run(sample.File, func(t *testing.T) {
			content, err := os.ReadFile(filepath.Join("testdata/forms", sample.File))
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			write(t, FileName, string(content))
			got, err := Load(FileName)
			if sample.Error != "" {
				wantError(t, err, sample.Error)
				return
			}
			if err != nil || !strings.Contains(got.Goal, sample.Goal) {
				t.Fatalf("goal %q, error %v", got.Goal, err)
			}
			equal(t, got.Commands(), sample.Proofs)
			equal(t, len(got.Criteria), sample.Criteria)
			equal(t, got.MaxRounds, sample.MaxRounds)
		})
	}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestLoadRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := Load(FileName)
	wantError(t, err, "gauntlet init")
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v does not match fs.ErrNotExist", err)
	}
	_, err = Load("/dev/zero")
	wantError(t, err, "larger than 1 MiB")
	_, err = Load(".")
	wantError(t, err, "cannot read the contract")
}

func TestLoadReadsAFolderContractOverTheRoot(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".git/HEAD", "")
	write(t, FileName, "## Proofs\n`make`\n## Budget\n2\n## Settings\n```yaml\nsetup: [a]\n```")
	write(t, "job/"+FileName, "## Goal\nShip.\n## Settings\n```yaml\nsetup: [b]\n```")
	job, err := Load("job/" + FileName)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, job.MaxRounds, 2)
	equal(t, job.Settings.Setup, []string{"a", "b"})
}
