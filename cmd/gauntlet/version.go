package main

import (
	"cmp"
	"runtime/debug"
)

// A release build sets these with the linker's -X flag.
var release, commit string

// version names the release and its commit, from the linker or else from what
// the go command recorded.
func version() string {
	name, revision := release, commit
	if info, ok := debug.ReadBuildInfo(); ok {
		name = cmp.Or(name, info.Main.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				revision = cmp.Or(revision, setting.Value)
			}
		}
	}
	return cmp.Or(name, "(devel)") + " (commit " + cmp.Or(revision, "unknown") + ")"
}
