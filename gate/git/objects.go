package git

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// maxBlobSize bounds the memory that one file of a change can take.
const maxBlobSize = 16 << 20

// maxKept bounds the content that is kept, since several checks read each file.
const maxKept = 24 << 20

// ErrTooLarge is returned for a file above 16 MiB.
var ErrTooLarge = errors.New("the file is larger than 16 MiB")

// objectStore reads objects through one long-lived `git cat-file`. Content
// comes as it is stored, so attributes and filters cannot alter or hide it.
type objectStore struct {
	mu      sync.Mutex
	cmd     *exec.Cmd
	request io.WriteCloser
	reply   *bufio.Reader
	folders sync.Map // tree id to *folder
	blobs   sync.Map // blob id to []byte
	kept    atomic.Int64
}

type folder struct {
	entries []Entry
	byName  map[string]int
}

func openObjectStore(ctx context.Context, repo *Repo) (*objectStore, error) {
	cmd := repo.command(ctx, "cat-file", "--batch")
	request, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	reply, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start git cat-file: %w", err)
	}
	return &objectStore{cmd: cmd, request: request, reply: bufio.NewReaderSize(reply, 64<<10)}, nil
}

func (s *objectStore) close() {
	_ = s.request.Close()
	_ = s.cmd.Wait() // Every read has reported its own failure by now.
}

// read returns the id and content of the object that name resolves to.
func (s *objectStore) read(name string) (id string, content []byte, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := io.WriteString(s.request, name+"\n"); err != nil {
		return "", nil, fmt.Errorf("ask git for %s: %w", name, err)
	}
	header, err := s.reply.ReadString('\n')
	if err != nil {
		return "", nil, fmt.Errorf("read %s from git: %w", name, err)
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return "", nil, fmt.Errorf("git object %s is missing; fetch the full history", name)
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return "", nil, fmt.Errorf("read %s from git: %w", name, err)
	}
	if fields[1] == "blob" && size > maxBlobSize {
		_, err := s.reply.Discard(size + 1)
		return "", nil, errors.Join(ErrTooLarge, err)
	}
	content = make([]byte, size+1)
	if _, err := io.ReadFull(s.reply, content); err != nil {
		return "", nil, fmt.Errorf("read %s from git: %w", name, err)
	}
	return fields[0], content[:size], nil
}

// blob returns content that the caller may change.
func (s *objectStore) blob(id string) ([]byte, error) {
	if kept, ok := s.blobs.Load(id); ok {
		return bytes.Clone(kept.([]byte)), nil
	}
	_, content, err := s.read(id)
	if err == nil && s.kept.Add(int64(len(content))) <= maxKept {
		s.blobs.Store(id, bytes.Clone(content))
	}
	return content, err
}

func (s *objectStore) folder(id string) (*folder, error) {
	if cached, ok := s.folders.Load(id); ok {
		return cached.(*folder), nil
	}
	_, raw, err := s.read(id)
	if err != nil {
		return nil, err
	}
	parsed := &folder{byName: map[string]int{}}
	idBytes := len(id) / 2
	for len(raw) > 0 {
		head, rest, found := bytes.Cut(raw, []byte{0})
		if !found || len(rest) < idBytes {
			return nil, fmt.Errorf("git tree %s is damaged; run `git fsck`", id)
		}
		mode, name, _ := strings.Cut(string(head), " ")
		parsed.byName[name] = len(parsed.entries)
		parsed.entries = append(parsed.entries, Entry{Path: name, Kind: kindOf(mode), ID: hex.EncodeToString(rest[:idBytes])})
		raw = rest[idBytes:]
	}
	s.folders.Store(id, parsed)
	return parsed, nil
}
