package action

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// authorizationLine is how actions/checkout stores its token in a git config file.
var authorizationLine = regexp.MustCompile(`(?im)^\s*extraheader\s*=\s*"?authorization:.*\n?`)

// userInfo is how a clone from https://user:token@host stores it.
var userInfo = regexp.MustCompile(`://[^/@\s]+@`)

func (c checkout) withoutCredentials(config []byte) []byte {
	return userInfo.ReplaceAllFunc(authorizationLine.ReplaceAll(config, nil), func(user []byte) []byte {
		if c.token != "" && bytes.Contains(user, []byte(c.token)) {
			return []byte("://")
		}
		return user
	})
}

// hideCredentials takes the token that the checkout has persisted out of the
// repository's configuration, until restore is called.
func (c checkout) hideCredentials(ctx context.Context) (restore func() error, err error) {
	saved := map[string][]byte{}
	restore = func() error {
		var errs []error
		for name, content := range saved {
			errs = append(errs, os.WriteFile(name, content, 0o600))
		}
		return errors.Join(errs...)
	}
	for _, name := range c.credentialFiles(ctx) {
		if saved[name] != nil {
			continue
		}
		content, err := os.ReadFile(name)
		if err == nil {
			hidden := c.withoutCredentials(content)
			if bytes.Equal(hidden, content) {
				continue
			}
			// Written in place, so that the file keeps its owner and mode.
			err = os.WriteFile(name, hidden, 0o600)
		}
		if err != nil {
			err = fmt.Errorf("cannot keep the checkout's token from the change's code; check out with `persist-credentials: false`: %w", err)
			return nil, errors.Join(err, restore())
		}
		saved[name] = content
	}
	return restore, nil
}

// credentialFiles lists the repository's and its submodules' config files that
// set a request header or a URL, and the files that they include to do so.
func (c checkout) credentialFiles(ctx context.Context) []string {
	// Git fails when no key matches.
	const query = `config --local --includes --null --show-origin --name-only --get-regexp ^http\..*extraheader$|url$|insteadof$`
	listing, _ := c.repo.Run(ctx, strings.Fields(query)...)
	var names []string
	for field := range strings.SplitSeq(listing, "\x00") {
		if name, ok := strings.CutPrefix(field, "file:"); ok {
			if !filepath.IsAbs(name) {
				name = filepath.Join(c.repo.Root(), name)
			}
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	submodules, _ := c.repo.Run(ctx, "submodule", "--quiet", "foreach", "--recursive", "git rev-parse --path-format=absolute --git-path config")
	return append(names, strings.FieldsFunc(submodules, func(r rune) bool { return r == '\n' })...)
}
