// Package packet writes the acceptance packet of a complete round with a signed
// statement over its evidence, and verifies both later.
package packet

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// The packet's files in the output folder.
const (
	DocumentFile = "ACCEPTANCE_PACKET.md"
	EnvelopeFile = "ACCEPTANCE_PACKET.dsse.json"
)

const (
	payloadType   = "application/vnd.in-toto+json"
	statementType = "https://in-toto.io/Statement/v1"
	// predicateType carries the version of the packet's format.
	predicateType = "urn:gauntlet:acceptance:v1"
)

// statement is an in-toto statement whose subject is the revision.
type statement struct {
	Type          string     `json:"_type"`
	Subject       []resource `json:"subject"`
	PredicateType string     `json:"predicateType"`
	Predicate     acceptance `json:"predicate"`
}

type resource struct {
	Name   string `json:"name"`
	Digest digest `json:"digest"`
}

type digest struct {
	SHA256    string `json:"sha256,omitempty"`
	GitCommit string `json:"gitCommit,omitempty"`
	GitTree   string `json:"gitTree,omitempty"`
}

type acceptance struct {
	Verdict     gate.Verdict    `json:"verdict"`
	Round       int             `json:"round"`
	Base        string          `json:"base"`
	Head        string          `json:"head"`
	Merge       string          `json:"merge,omitempty"`
	Tree        string          `json:"tree"`
	Uncommitted bool            `json:"uncommitted,omitempty"`
	Provenance  gate.Provenance `json:"provenance"`
	Files       []resource      `json:"files"`
	// Signer lets a reader check the signature without being handed the key. It
	// says who signed only to one who knows the key already.
	Signer ed25519.PublicKey `json:"signer,omitempty"`
}

func newStatement(report gate.Report, files []resource, key Key) statement {
	revision := digest{GitTree: report.Tree}
	if !report.Uncommitted && report.Merge == "" {
		revision.GitCommit = report.Head
	} else if !report.Uncommitted {
		revision.GitCommit = report.Merge
	}
	return statement{
		Type: statementType, Subject: []resource{{Name: "revision", Digest: revision}}, PredicateType: predicateType,
		Predicate: acceptance{
			Verdict: report.Verdict, Round: report.Round, Base: report.Base, Head: report.Head, Merge: report.Merge,
			Tree: report.Tree, Uncommitted: report.Uncommitted, Provenance: *report.Provenance, Files: files, Signer: key.public,
		},
	}
}

// evidenceFiles lists everything under the evidence folder, which an upload
// may have dropped if it was empty.
func evidenceFiles(folder fs.FS) (names []string, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == "." || name == output.EvidenceDir:
			return err
		case entry.IsDir() && name == entry.Name():
			return fs.SkipDir
		case !entry.IsDir() && name != entry.Name():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func digestFile(folder fs.FS, name string) (digest, error) {
	// Opening a pipe that was put in a file's place would hang.
	if info, err := fs.Lstat(folder, name); err != nil {
		return digest{}, err
	} else if !info.Mode().IsRegular() {
		return digest{}, &fs.PathError{Op: "read", Path: name, Err: fs.ErrInvalid}
	}
	file, err := folder.Open(name)
	if err != nil {
		return digest{}, err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return digest{SHA256: hex.EncodeToString(sum.Sum(nil))}, err
}
