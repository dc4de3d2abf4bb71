package browser

import (
	"context"
	"os/exec"
	"syscall"

	"github.com/chromedp/chromedp"

	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

type userKey struct{}

// As makes every browser that is started under the context run as the user, if
// there is one. A browser runs the change's scripts, and under root it has no
// sandbox. The user travels in the context so that no check can forget it.
func As(ctx context.Context, user *shell.User) context.Context {
	return context.WithValue(ctx, userKey{}, user)
}

// userOptions hands the profile to the context's user, and returns the options
// that start the browser as that user.
func userOptions(ctx context.Context, profile string) ([]chromedp.ExecAllocatorOption, error) {
	user, _ := ctx.Value(userKey{}).(*shell.User)
	if user == nil {
		return nil, nil
	}
	asUser := chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
		ownProcessGroup(cmd) // This option replaces the usual one.
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(user.UID), Gid: uint32(user.GID)}
	})
	return []chromedp.ExecAllocatorOption{asUser, chromedp.Env("HOME=" + profile)}, shell.Runner{User: user}.Grant(profile)
}
