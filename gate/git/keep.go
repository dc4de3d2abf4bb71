package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
)

// Keep copies the objects of After into the repository, so that a commit can be
// made of a working tree. It moves no branch and leaves the index alone.
func (c *Change) Keep(ctx context.Context) error {
	if c.snapshot == nil || !c.Uncommitted {
		return nil
	}
	pack := c.Repo.command(ctx, "pack-objects", "--revs", "--local", "--stdout", "--quiet")
	unpack := c.Repo.WithEnv("GIT_OBJECT_DIRECTORY="+c.Repo.objects).command(ctx, "unpack-objects", "-q")
	var packFault, unpackFault bytes.Buffer
	pack.Stdin, pack.Stderr, unpack.Stderr = strings.NewReader(c.After.id+"\n"), &packFault, &unpackFault
	packed, err := pack.StdoutPipe()
	if err == nil {
		err = pack.Start()
	}
	if err != nil {
		return err
	}
	unpack.Stdin = packed
	err = unpack.Run()
	_ = packed.Close() // If the reader has failed, this ends the writer.
	if err = errors.Join(err, pack.Wait()); err != nil {
		return fmt.Errorf("cannot store the working tree in the repository: %s: %w", strings.TrimSpace(packFault.String()+unpackFault.String()), err)
	}
	return nil
}

// InScratch is the repository of a folder that Checkout made.
func InScratch(dir *TempDir) *Repo { return rootedAt(dir.Path) }

func rootedAt(root string) *Repo {
	return &Repo{dir: root, root: root, unset: locationVariables}
}
