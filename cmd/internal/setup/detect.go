// Package setup brings the gate to a repository: it writes a first contract and
// workflow that fit the project, and diagnoses what stands in their way.
package setup

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// stack is what one toolchain of a project needs.
type stack struct {
	name          string
	setup, proofs []string
	// steps are the workflow's steps that install the toolchain, as YAML.
	steps []string
	app   *webApp
}

// folder is the project's root.
type folder string

func (f folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(pattern string) bool { return f.first(pattern) != "" })
}

// first is the first file that matches a pattern, or "".
func (f folder) first(pattern string) string {
	entries, _ := os.ReadDir(filepath.Join(string(f), filepath.Dir(pattern))) // A folder that cannot be read holds no match.
	for _, entry := range entries {
		if matched, _ := filepath.Match(filepath.Base(pattern), entry.Name()); matched {
			return filepath.Join(filepath.Dir(pattern), entry.Name())
		}
	}
	return ""
}

// text joins the content of those of the files that exist.
func (f folder) text(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		content, _ := os.ReadFile(filepath.Join(string(f), name))
		all.Write(content)
	}
	return all.String()
}

// succeeds reports whether a command that only looks, and changes nothing, works here.
func (f folder) succeeds(ctx context.Context, program string, args ...string) bool {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = string(f)
	return cmd.Run() == nil
}

// mentions reports whether any file that git does not ignore matches a pattern.
func (f folder) mentions(ctx context.Context, pattern string, pathspecs ...string) bool {
	return f.succeeds(ctx, "git", append([]string{"grep", "--untracked", "-I", "-q", "-i", "-E", "-e", pattern, "--"}, pathspecs...)...)
}

func detect(ctx context.Context, root folder) []stack {
	var stacks []stack
	for _, recognise := range []func(context.Context, folder) stack{goStack, nodeStack, pythonStack, rustStack, jvmStack} {
		if found := recognise(ctx, root); len(found.proofs) > 0 {
			stacks = append(stacks, found)
		}
	}
	if len(stacks) > 0 {
		return stacks
	}
	if target := regexp.MustCompile(`(?m)^(test|check)\s*:`).FindStringSubmatch(root.text("Makefile")); target != nil {
		return []stack{{name: "make", proofs: []string{"make " + target[1]}}}
	}
	return nil
}

func goStack(_ context.Context, root folder) stack {
	if !root.has("go.mod") {
		return stack{}
	}
	return stack{
		name: "Go", proofs: []string{"go build ./...", "go test ./..."},
		steps: []string{"uses: actions/setup-go@v6\nwith:\n  go-version-file: go.mod"},
	}
}

func rustStack(_ context.Context, root folder) stack {
	if !root.has("Cargo.toml") {
		return stack{}
	}
	test := "cargo test"
	if strings.Contains(root.text("Cargo.toml"), "[workspace]") {
		test += " --workspace"
	}
	// The runner has rustup, which obeys a rust-toolchain file.
	return stack{name: "Rust", proofs: []string{test}, steps: []string{"run: rustup toolchain install || rustup default stable"}}
}

func jvmStack(_ context.Context, root folder) stack {
	java := func(name, wrapper, program, goal string) stack {
		if root.has(wrapper) {
			program = "./" + wrapper
		}
		step := "uses: actions/setup-java@v5\nwith:\n  distribution: temurin\n  java-version: 21\n  cache: " + strings.ToLower(name)
		if root.has(".java-version") {
			step = strings.Replace(step, "java-version: 21", "java-version-file: .java-version", 1)
		}
		return stack{name: name, proofs: []string{program + " " + goal}, steps: []string{step}}
	}
	switch {
	case root.has("pom.xml"):
		return java("Maven", "mvnw", "mvn", "--batch-mode test")
	case root.has("build.gradle*", "settings.gradle*"):
		return java("Gradle", "gradlew", "gradle", "check")
	default:
		return stack{}
	}
}
