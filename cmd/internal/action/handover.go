package action

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"

	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// runAsVariable names the user, as uid:gid, that the change's code runs as. The
// image sets it.
const runAsVariable = "GAUNTLET_RUN_AS"

// parseRunAs returns nil when the change's code shares the gate's user.
func parseRunAs(text string, gateUID int) (*shell.User, error) {
	if text == "" {
		return nil, nil
	}
	uidText, gidText, _ := strings.Cut(text, ":")
	uid, uidErr := strconv.ParseUint(uidText, 10, 31)
	gid, gidErr := strconv.ParseUint(gidText, 10, 31)
	if uidErr != nil || gidErr != nil || uid == 0 || gid == 0 {
		return nil, fmt.Errorf("%s is %.40q; give the uid:gid of a user other than root, such as 20000:20000", runAsVariable, text)
	}
	if gateUID != 0 {
		return nil, fmt.Errorf("%s asks to run the change's code as another user, which only root can do; run the container as root, or unset the variable", runAsVariable)
	}
	return &shell.User{UID: int(uid), GID: int(gid)}, nil
}

// handover lends the workspace to the user that runs the change's code.
//
// Every .git and the output folder are withheld: the gate still runs git, with
// its token in reach, after the change's code has run. The folders above them
// are shared with the sticky bit, so that the user can add to them but cannot
// swap out what it does not own.
type handover struct {
	workspace *os.Root
	user      shell.User

	usual owner
	// others holds the files that had an owner other than the workspace's.
	others map[string]owner
	// modes holds the former modes of the shared folders.
	modes map[string]fs.FileMode
}

type owner struct{ uid, gid int }

func ownerOf(info fs.FileInfo) owner {
	stat := info.Sys().(*syscall.Stat_t)
	return owner{int(stat.Uid), int(stat.Gid)}
}

// newHandover notes who owns the workspace. It changes nothing yet.
func newHandover(workspace string, user shell.User) (*handover, error) {
	info, err := os.Stat(workspace)
	if err != nil {
		return nil, err
	}
	h := &handover{user: user, usual: ownerOf(info), others: map[string]owner{}, modes: map[string]fs.FileMode{}}
	if h.usual.uid == user.UID {
		return nil, fmt.Errorf("%s names uid %d, which is the runner's own and could write its command files; set it to an unused uid in the step's `env`", runAsVariable, user.UID)
	}
	h.workspace, err = os.OpenRoot(workspace)
	return h, err
}

// lend takes the output folder's path relative to the workspace.
func (h *handover) lend(out string) error {
	isWithheld := func(name string) bool { return name == out || path.Base(name) == ".git" }
	holdsWithheld := map[string]bool{}
	return walk(h.workspace, ".", isWithheld, func(parent *os.Root, name string, info fs.FileInfo) error {
		if isWithheld(name) {
			holdsWithheld[path.Dir(name)] = true
			return nil
		}
		former := ownerOf(info)
		// A second hard link is the user's already, and the gate made the folders around its output.
		if former != h.usual && former.uid != h.user.UID && !strings.HasPrefix(out, name+"/") {
			h.others[name] = former
		}
		if !holdsWithheld[name] {
			return parent.Lchown(path.Base(name), h.user.UID, h.user.GID)
		}
		holdsWithheld[path.Dir(name)], h.modes[name] = true, info.Mode()
		return errors.Join(
			parent.Lchown(path.Base(name), former.uid, h.user.GID),
			parent.Chmod(path.Base(name), info.Mode()|fs.ModeSticky|0o070),
		)
	})
}

// takeBack gives every file its former owner, and the workspace's owner to what
// the change's code or the gate has added.
func (h *handover) takeBack() error {
	err := walk(h.workspace, ".", func(string) bool { return false }, func(parent *os.Root, name string, info fs.FileInfo) error {
		former, known := h.others[name]
		if !known {
			former = h.usual
		}
		var err error
		if ownerOf(info) != former {
			err = parent.Lchown(path.Base(name), former.uid, former.gid)
		}
		if mode, shared := h.modes[name]; shared {
			err = errors.Join(err, parent.Chmod(path.Base(name), mode))
		}
		return err
	})
	return errors.Join(err, h.workspace.Close())
}

// walk visits what a folder holds and then the folder itself. It follows no
// link, even one that is swapped in meanwhile, out of the folder, and goes on
// after an error. It does not enter a folder that is a leaf.
func walk(parent *os.Root, name string, isLeaf func(string) bool, visit func(parent *os.Root, name string, info fs.FileInfo) error) error {
	info, err := parent.Lstat(path.Base(name))
	if err != nil {
		return err
	}
	if !info.IsDir() || isLeaf(name) {
		return visit(parent, name, info)
	}
	folder, err := parent.OpenRoot(path.Base(name))
	if err != nil {
		return err
	}
	entries, err := fs.ReadDir(folder.FS(), ".")
	errs := []error{err}
	for _, entry := range entries {
		errs = append(errs, walk(folder, path.Join(name, entry.Name()), isLeaf, visit))
	}
	return errors.Join(append(errs, folder.Close(), visit(parent, name, info))...)
}
