package round

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
)

const (
	shardFile     = "shard.json"
	shardSchema   = 1
	maxShardBytes = 256 << 20
)

// shardEnvelope is the form of shard.json.
type shardEnvelope struct {
	Schema int `json:"schema"`
	// Digest covers Content without its white space. It shows damage, not forgery.
	Digest  string          `json:"digest"`
	Content json.RawMessage `json:"content"`
}

// shardContent is what a shard saw, before any waiver or level is applied.
type shardContent struct {
	revision
	checks.Part
	// Evidence maps each file under evidence/ to its digest.
	Evidence map[string]string `json:"evidence"`
}

// revision is what was tested, and against what.
type revision struct {
	Base string `json:"base"`
	Head string `json:"head"`
	Tree string `json:"tree"`
}

func (r revision) describe() string {
	return fmt.Sprintf("%.7s with tree %.7s on base %.7s", r.Head, r.Tree, r.Base)
}

// SaveShard writes what `merge` needs of a shard, and does nothing for any other
// run. Call it before the observation is altered.
func SaveShard(folder *output.Folder, seen Observation) error {
	if seen.Work == nil {
		return nil
	}
	content := shardContent{
		revision: revision{seen.Report.Base, seen.Report.Head, seen.Report.Tree},
		Part:     checks.Part{Work: *seen.Work, Results: seen.Report.Checks}, Evidence: map[string]string{},
	}
	err := fs.WalkDir(folder.FS(), output.EvidenceDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content.Evidence[name], err = copyFile(io.Discard, folder.FS(), name)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot read the shard's evidence: %w", err)
	}
	encoded, err := encodeShard(content)
	if err != nil {
		return err
	}
	return folder.Write(shardFile, encoded)
}

func encodeShard(content shardContent) ([]byte, error) {
	compact, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	return render.JSON(shardEnvelope{Schema: shardSchema, Digest: digestOf(compact), Content: compact})
}

func digestOf(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }

func decodeShard(data []byte) (content shardContent, _ error) {
	var envelope shardEnvelope
	if err := json.Unmarshal(data, &envelope); err != nil {
		return content, fmt.Errorf("it is not whole JSON (%w)", err)
	}
	if envelope.Schema != shardSchema {
		return content, fmt.Errorf("its format is version %d, and this Gauntlet reads version %d", envelope.Schema, shardSchema)
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, envelope.Content); err != nil || digestOf(compact.Bytes()) != envelope.Digest {
		return content, errors.New("its content does not match its digest")
	}
	if err := json.Unmarshal(envelope.Content, &content); err != nil {
		return content, err
	}
	if !content.Shard.Valid() {
		return content, fmt.Errorf("%s is not a shard", content.Shard)
	}
	return content, nil
}

func readShard(folder fs.FS) (shardContent, error) {
	if info, err := fs.Stat(folder, shardFile); err == nil && info.Size() > maxShardBytes {
		return shardContent{}, errors.New("it is larger than 256 MiB")
	}
	var data bytes.Buffer
	if _, err := copyFile(&data, folder, shardFile); err != nil {
		return shardContent{}, err
	}
	return decodeShard(data.Bytes())
}

// copyFile returns the digest of what it copied.
func copyFile(to io.Writer, from fs.FS, name string) (string, error) {
	// Opening a pipe would wait for ever.
	if info, err := fs.Stat(from, name); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a plain file", name)
	}
	file, err := from.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	_, err = io.Copy(io.MultiWriter(to, digest), file)
	return fmt.Sprintf("sha256:%x", digest.Sum(nil)), err
}
