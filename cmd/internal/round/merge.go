package round

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// shardDepth is how far below a named folder shards are looked for. It reaches
// an unpacked artifact's NAME/.gauntlet/out.
const shardDepth = 3

// Shards are the output folders of a round's shards.
type Shards struct {
	folders []string
	// faults tells of the named folders that hold no shard.
	faults []string
}

// FindShards looks for shards in the named folders and below them. An error
// means that merging into the folder out would destroy one.
func FindShards(named []string, out *output.Folder) (*Shards, error) {
	shards := &Shards{}
	for _, name := range named {
		if filepath.Base(name) == shardFile {
			name = filepath.Dir(name)
		}
		found := shardFolders(name, shardDepth)
		if len(found) == 0 {
			shards.faults = append(shards.faults, fmt.Sprintf("there is no %s in or below %s; name the shards' output folders, or the folder that holds them", shardFile, name))
		}
		shards.folders = append(shards.folders, found...)
	}
	for _, folder := range shards.folders {
		inside, err := filepath.Rel(realPath(out.Path), realPath(folder))
		if first, _, _ := strings.Cut(inside, "/"); err == nil && (first == "." || first == output.EvidenceDir) {
			return nil, fmt.Errorf("the merge would write over the shard in %s; give each shard a folder of its own with --out, or name another for the merge", folder)
		}
	}
	return shards, nil
}

func shardFolders(dir string, depth int) []string {
	var found []string
	if _, err := os.Lstat(filepath.Join(dir, shardFile)); err == nil {
		return []string{dir}
	}
	entries, _ := os.ReadDir(dir) // What cannot be listed holds no shard, which is reported.
	for _, entry := range entries {
		if depth > 0 && entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules" {
			found = append(found, shardFolders(filepath.Join(dir, entry.Name()), depth-1)...)
		}
	}
	return found
}

// realPath is absolute and holds no link, or else is the name as it was given.
func realPath(name string) string {
	absolute, err := filepath.Abs(name)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return name
	}
	return absolute
}

// paths lists the folders, which are no part of the working tree's change.
func (s *Shards) paths() []string {
	if s == nil {
		return nil
	}
	paths := make([]string, len(s.folders))
	for i, folder := range s.folders {
		paths[i] = realPath(folder)
	}
	return paths
}

// gather reads the shards of a change, and copies their evidence into outDir.
func (s *Shards) gather(change *git.Change, outDir string) (*checks.Merge, error) {
	if s == nil {
		return nil, nil
	}
	out, err := os.OpenRoot(outDir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = out.Close() }()
	g := gatherer{Merge: checks.Merge{Faults: s.faults}, out: out, wanted: revision{change.Base, change.Head, change.After.ID()}}
	for _, folder := range s.folders {
		if err := g.take(folder); err != nil {
			g.Faults = append(g.Faults, err.Error())
		}
	}
	return &g.Merge, nil
}

type gatherer struct {
	checks.Merge
	out    *os.Root
	wanted revision
}

func (g *gatherer) take(folder string) error {
	from, err := os.OpenRoot(folder)
	if err != nil {
		return fmt.Errorf("the shard in %s cannot be read: %w", folder, err)
	}
	defer func() { _ = from.Close() }()
	content, err := readShard(from.FS())
	if err != nil {
		return fmt.Errorf("%s is damaged: %w; run that shard again", filepath.Join(folder, shardFile), err)
	}
	part := content.Part
	part.Source = folder
	if content.revision != g.wanted {
		return fmt.Errorf("%s is from another revision: it tested %s, and the merge is of %s; give every shard and the merge the same --base and --head",
			part, content.describe(), g.wanted.describe())
	}

	home := fmt.Sprintf("%s/shard-%d", output.EvidenceDir, part.Shard.Index)
	if slices.ContainsFunc(g.Parts, func(other checks.Part) bool { return other.Shard.Index == part.Shard.Index }) {
		home += fmt.Sprintf("-copy-%d", len(g.Parts))
	}
	moveEvidence(&part, home)
	// What it found stands even if its evidence is damaged.
	g.Parts = append(g.Parts, part)
	for _, name := range slices.Sorted(maps.Keys(content.Evidence)) {
		if err := g.copyEvidence(from.FS(), name, content.Evidence[name], home); err != nil {
			return fmt.Errorf("%s is damaged: %w; hand over its whole output folder, or run it again", part, err)
		}
	}
	return nil
}

func (g *gatherer) copyEvidence(from fs.FS, name, digest, home string) error {
	if !fs.ValidPath(name) || !strings.HasPrefix(name, output.EvidenceDir+"/") {
		return fmt.Errorf("it lists %q, which is not under %s", name, output.EvidenceDir)
	}
	target := rehome(name, home)
	if err := g.out.MkdirAll(path.Dir(target), 0o755); err != nil {
		return err
	}
	file, err := g.out.Create(target)
	if err != nil {
		return err
	}
	copied, err := copyFile(file, from, name)
	if err == nil && copied != digest {
		err = fmt.Errorf("%s does not match its digest", name)
	}
	return errors.Join(err, file.Close())
}

func rehome(name, home string) string {
	if name == "" {
		return ""
	}
	return home + strings.TrimPrefix(name, output.EvidenceDir)
}

// moveEvidence points a part at the folder that its evidence is copied to.
func moveEvidence(part *checks.Part, home string) {
	move := func(finding gate.Finding) {
		for i, name := range finding.Evidence {
			finding.Evidence[i] = rehome(name, home)
		}
	}
	for _, seen := range part.Sightings {
		move(seen.Finding)
	}
	for _, result := range part.Results {
		for _, finding := range result.Findings {
			move(finding)
		}
		for i, receipt := range result.Receipts {
			result.Receipts[i].Log = rehome(receipt.Log, home)
		}
		for i, outcome := range result.Viewports {
			result.Viewports[i].Screenshot = rehome(outcome.Screenshot, home)
		}
	}
}
