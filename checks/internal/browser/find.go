package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// programNames lists the usual names, best first: a headless shell starts in a
// fraction of the time.
var programNames = []string{
	"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell",
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
}

// macApps lists the programs inside macOS application bundles.
var macApps = []string{
	"Chromium.app/Contents/MacOS/Chromium",
	"Google Chrome.app/Contents/MacOS/Google Chrome",
	"Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
}

var errNoBrowser = errors.New("no Chromium was found: install it (apt-get install chromium-headless-shell, " +
	"or brew install --cask google-chrome), or give its path in CHROME_BIN or web.browser")

// findPrograms lists the browsers to try. One that the user named is the only
// one: another might give a different answer.
func findPrograms(setting string) ([]string, error) {
	for _, choice := range []struct{ source, name string }{{"web.browser", setting}, {"CHROME_BIN", os.Getenv("CHROME_BIN")}} {
		if choice.name == "" {
			continue
		}
		program, err := exec.LookPath(choice.name)
		if err != nil {
			return nil, fmt.Errorf("%s is %q, which is not a program on this machine: correct it, or remove it to search PATH for Chromium",
				choice.source, choice.name)
		}
		return []string{program}, nil
	}

	names := slices.Clone(programNames)
	for _, folder := range []string{"/", os.Getenv("HOME")} {
		for _, app := range macApps {
			names = append(names, filepath.Join("/", folder, "Applications", app))
		}
	}
	var programs []string
	for _, name := range names {
		if program, err := exec.LookPath(name); err == nil && !slices.Contains(programs, program) {
			programs = append(programs, program)
		}
	}
	if len(programs) == 0 {
		return nil, errNoBrowser
	}
	return programs, nil
}
