package critic

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const (
	// maxSide is how much of the bar, and of the candidate, is shown.
	maxSide      = 96 << 10
	fetchTimeout = 30 * time.Second
)

// fetchBar returns the text of the first URL or path that the bar names.
func fetchBar(ctx context.Context, in Input) (string, error) {
	words := strings.FieldsFunc(in.Contract.Bar, func(r rune) bool { return strings.ContainsRune(" \t\n`'\"<>()[]", r) })
	for _, word := range words {
		word = strings.TrimRight(word, ".,;:")
		if strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://") {
			return download(ctx, word)
		}
		// In a sentence, a plain word is no path even if a folder has that name.
		if len(words) > 1 && !strings.ContainsAny(word, "./") {
			continue
		}
		if text := readPath(in, word); text != "" {
			return text, nil
		}
	}
	return "", errors.New("it names no URL, and no path that holds text")
}

func download(ctx context.Context, address string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answered %s", address, response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxSide))
	var text side
	if text.add(body); err == nil && text.Len() == 0 {
		err = fmt.Errorf("%s holds no text", address)
	}
	return text.text(), err
}

func readPath(in Input, name string) string {
	name = path.Clean(name)
	if name == "." || agent.HiddenFromJudges(name) {
		return ""
	}
	var text side
	// The base comes first, so that a change cannot rewrite what it is compared with.
	for _, tree := range []*git.Tree{in.Change.Standing, in.Change.After} {
		if entry, err := tree.Stat(name); err == nil {
			text.addEntry(tree, entry)
			return text.text()
		}
	}
	// Where the change's code runs as another user, its contract must not read the gate's files.
	if in.Critic.Runner.User != nil || in.Change.Repo.Root() == "" {
		return ""
	}
	if !path.IsAbs(name) {
		name = path.Join(in.Change.Repo.Root(), name)
	}
	// A size of zero also leaves out the files of /proc.
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 && info.Size() < 16*maxSide {
		content, _ := os.ReadFile(name)
		text.add(content)
	}
	return text.text()
}

// candidateText is the files that the change touches, as it leaves them.
func candidateText(change *git.Change) string {
	var text side
	for _, file := range change.Files {
		text.addEntry(change.After, file.New)
	}
	return text.text()
}

// side gathers text with no file name or other label to tell where it is from.
type side struct{ bytes.Buffer }

func (s *side) add(content []byte) {
	if len(content) > 0 && !bytes.Contains(content, []byte{0}) {
		s.Write(bytes.TrimRight(content, "\n"))
		s.WriteString("\n\n")
	}
}

// addEntry leaves out what cannot be read: the comparison is only advice.
func (s *side) addEntry(tree *git.Tree, entry git.Entry) {
	switch {
	case s.Len() >= maxSide || agent.HiddenFromJudges(entry.Path):
	case entry.Kind == git.Regular:
		content, _ := tree.Read(entry.Path)
		s.add(content)
	case entry.Kind == git.Folder:
		entries, _ := tree.List(entry.Path)
		for _, inner := range entries {
			s.addEntry(tree, inner)
		}
	}
}

func (s *side) text() string {
	return strings.ToValidUTF8(string(s.Bytes()[:min(s.Len(), maxSide)]), "")
}
