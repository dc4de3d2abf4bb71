// Package browser drives headless Chromium. It loads pages as a device would,
// and moves their clocks by hand, so that what a page does in its first seconds
// is seen at once, and is the same however busy the machine is.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const (
	startTimeout = 90 * time.Second
	// sandboxVariable, set to "off", is for containers where no sandbox can start.
	sandboxVariable = "GAUNTLET_BROWSER_SANDBOX"
)

var switches = []string{
	"headless", "no-first-run", "no-default-browser-check", "no-startup-window", "mute-audio",
	"disable-gpu", "enable-unsafe-swiftshader", "disable-dev-shm-usage", "disable-extensions", "disable-default-apps",
	"disable-component-extensions-with-background-pages", "use-mock-keychain", "disable-hang-monitor",
	// The browser asks for nothing that a page did not.
	"disable-background-networking", "disable-component-update", "disable-sync", "disable-domain-reliability",
	"disable-client-side-phishing-detection", "disable-breakpad", "disable-field-trial-config", "disable-quic", "no-pings",
	// Every tab runs as if it were in front.
	"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
	"disable-ipc-flooding-protection", "disable-back-forward-cache",
}

var enabledFeatures = []string{
	"NetworkServiceInProcess2",
	// Without these, a cookie goes to every port and scheme of its host.
	"EnablePortBoundCookies", "EnableSchemeBoundCookies",
}

var disabledFeatures = []string{
	"Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication", "NetworkTimeServiceQuerying",
	"HttpsUpgrades", "PaintHolding",
	// Desktops have scrollbars that take space, whatever this machine has.
	"OverlayScrollbar", "FluentOverlayScrollbar",
	// Each of these costs a renderer process, or a new frame for every page.
	"BackForwardCache", "RenderDocument", "ProactivelySwapBrowsingInstance", "SpareRendererForSitePerProcess",
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI", "InitialWebUI",
}

// inherited matches the only variables that the browser sees. It runs the
// change's scripts, so it gets no token of any kind.
var inherited = regexp.MustCompile(`^(PATH|HOME|USER|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|LD_LIBRARY_PATH|FONTCONFIG_\w+|` +
	`XDG_(DATA|CONFIG|CACHE)_(HOME|DIRS)|SSL_CERT_(FILE|DIR)|CHROME_DEVEL_SANDBOX|(?i:(https?|all|no)_proxy))=`)

// Browser is a running Chromium. It is safe for concurrent use.
type Browser struct {
	ctx       context.Context
	userAgent string
	close     func()
}

// Start launches the program that the setting names, or else the one in
// CHROME_BIN, or else the first installed Chromium that will start. Ending the
// context ends the browser, but the caller must still call Close.
func Start(ctx context.Context, setting string) (*Browser, error) {
	programs, err := findPrograms(setting)
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, program := range programs {
		b, err := launch(ctx, program)
		if err == nil {
			return b, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		failures = append(failures, explainLaunch(program, err))
	}
	return nil, errors.Join(failures...)
}

// Close ends the browser and deletes its profile.
func (b *Browser) Close() { b.close() }

func launch(ctx context.Context, program string) (*Browser, error) {
	profile, err := git.NewTempDir()
	if err != nil {
		return nil, err
	}
	asUser, err := userOptions(ctx, profile.Path)
	if err != nil {
		profile.Remove()
		return nil, err
	}
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, append(launchOptions(program, profile.Path), asUser...)...)
	quiet := func(string, ...any) {}
	ctx, disconnect := chromedp.NewContext(ctx, chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	b := &Browser{ctx: ctx, close: func() {
		disconnect()
		stopProcess()
		profile.Remove()
	}}
	version, err := chromedp.CallBrowser(ctx, cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		b.Close()
		return nil, err
	}
	b.userAgent = version.UserAgent
	return b, nil
}

func launchOptions(program, profile string) []chromedp.ExecAllocatorOption {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.UserDataDir(profile),
		chromedp.StartTimeout(startTimeout),
		chromedp.NoInheritEnv,
		chromedp.Env(slices.DeleteFunc(os.Environ(), func(pair string) bool { return !inherited.MatchString(pair) })...),
		chromedp.ModifyCmdFunc(ownProcessGroup),
		// Chromium refuses to start a sandbox for root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0 || os.Getenv(sandboxVariable) == "off"),
		chromedp.Flag("password-store", "basic"),
		chromedp.Flag("force-color-profile", "srgb"),
		chromedp.Flag("enable-features", strings.Join(enabledFeatures, ",")),
		chromedp.Flag("disable-features", strings.Join(disabledFeatures, ",")),
	}
	for _, name := range switches {
		options = append(options, chromedp.Flag(name, true))
	}
	return options
}

// ownProcessGroup lets one signal end the wrapper script, the browser and its
// helpers. If the gate is killed instead, the browser leaves when its pipe closes.
func ownProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// The first tab would never be used.
	cmd.Args = slices.DeleteFunc(cmd.Args, func(arg string) bool { return arg == "about:blank" })
}

var sandboxFailure = regexp.MustCompile(`(?i)no usable sandbox|SUID sandbox|failed to move to new namespace`)

func explainLaunch(program string, err error) error {
	if sandboxFailure.MatchString(err.Error()) {
		return fmt.Errorf("%s cannot start its sandbox here: install chromium-sandbox or Google Chrome, "+
			"or, in a container that you trust to hold the pages, set %s=off", program, sandboxVariable)
	}
	const mostShown = 600
	said := strings.Join(strings.Fields(err.Error()), " ")
	if len(said) > mostShown {
		said = strings.ToValidUTF8(said[:mostShown], "") + "…"
	}
	return fmt.Errorf("%s did not start (%s): reinstall it, or name another Chromium in CHROME_BIN", program, said)
}
