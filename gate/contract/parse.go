package contract

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	maxFileSize = 1 << 20
	maxCommands = 500
)

// Parse reads a contract; path names it in errors. A contract with no command
// is not an error here, since another contract may supply the commands.
func Parse(path string, content []byte) (Contract, error) {
	return ParseOver(Blank(), path, content)
}

// Blank is the contract of a repository that has none: the defaults alone.
func Blank() Contract {
	return Contract{MaxRounds: defaultRounds, Settings: DefaultSettings()}
}

// ParseOver reads a job contract that takes the bar, the budget and the
// settings that it omits from root. Its maps, and its lists in which more is
// stricter, add to those of root.
func ParseOver(root Contract, path string, content []byte) (Contract, error) {
	parsed := Contract{Path: path, Bar: root.Bar, MaxRounds: root.MaxRounds, Settings: root.Settings}
	if err := parsed.read(content, root.Path != ""); err != nil {
		if fault, ok := errors.AsType[*Error](err); ok {
			fault.Path = path
		}
		return Contract{}, err
	}
	return parsed, nil
}

func (c *Contract) read(content []byte, inherits bool) error {
	if len(content) > maxFileSize {
		return errTooLarge("")
	}
	source, err := decodeText(content)
	if err != nil {
		return err
	}
	pieces, err := readMarkdown(source)
	if err != nil {
		return err
	}
	sections := splitSections(pieces)

	c.Goal = sections.prose(topicGoal)
	if bar := sections.prose(topicBar); bar != "" {
		c.Bar = bar
	}
	c.Criteria = readCriteria(c.Path, sections.about(topicCriteria))
	if c.Proofs, err = c.readCommands(sections.about(topicProofs)); err != nil {
		return err
	}
	if c.Done, err = c.readCommands(sections.about(topicDone)); err != nil {
		return err
	}
	if count := len(c.Commands()); count > maxCommands {
		return errorAt(0, "the contract has %d commands, and the limit is %d; move some to a script and call that", count, maxCommands)
	}
	if c.MaxRounds, err = readBudget(sections, c.MaxRounds); err != nil {
		return err
	}
	return c.readSettings(sections.about(topicSettings), inherits)
}

// Load reads a contract file that is to be used as it stands, so it must hold
// a command. A job contract in a folder is read over the repository's root
// contract, and may leave the commands to it.
func Load(file string) (Contract, error) {
	content, err := readFile(file)
	if err != nil {
		return Contract{}, err
	}
	root := rootAbove(file)
	loaded, err := ParseOver(root, file, content)
	if err != nil {
		return Contract{}, err
	}
	if len(loaded.Commands()) == 0 && len(root.Commands()) == 0 && len(loaded.Settings.Include) == 0 {
		return Contract{}, &Error{Path: file, Message: "there is no proof command; put at least one in a code block " +
			"under a \"Proof commands\" heading, or let `gauntlet init` write a contract"}
	}
	return loaded, nil
}

// rootAbove finds the contract at the top of the repository that holds file,
// unless that is the file's own folder. With none it is blank.
func rootAbove(file string) Contract {
	own, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return Blank()
	}
	for dir := own; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		content, readErr := readFile(filepath.Join(dir, FileName))
		if root, err := Parse(FileName, content); dir != own && readErr == nil && err == nil {
			return root
		}
		break
	}
	return Blank()
}

func readFile(file string) ([]byte, error) {
	opened, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; run `gauntlet init` to write a contract", file, fs.ErrNotExist)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the contract: %w", err)
	}
	defer func() { _ = opened.Close() }()
	content, err := io.ReadAll(io.LimitReader(opened, maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the contract: %w", err)
	}
	if len(content) > maxFileSize {
		return nil, errTooLarge(file)
	}
	return content, nil
}

func errTooLarge(path string) error {
	return &Error{Path: path, Message: "the file is larger than 1 MiB; move logs and long examples to other files"}
}
