package setup

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

//go:embed templates
var templates embed.FS

// PlaceholderAction stands for the action until the user names its home.
const PlaceholderAction = "OWNER/gauntlet@v1"

const workflowsDir = ".github/workflows"

// Options are the choices of `gauntlet init`.
type Options struct {
	// Action is OWNER/REPOSITORY@REF.
	Action string
	// Solo lets a pull request's author waive its findings.
	Solo bool
	// Agents names the coding agents to install a skill and a stop hook for.
	Agents []string
}

// Outcome is the JSON form of `gauntlet init`. Paths are relative to the
// repository's root.
type Outcome struct {
	Detected []string `json:"detected"`
	Written  []string `json:"written"`
	// Kept lists the files that were there already.
	Kept  []string `json:"kept"`
	Notes []string `json:"notes"`
}

type file struct {
	path, content string
	// ifKept says what to do by hand when the file is there already.
	ifKept string
}

// plan holds what the templates are filled with.
type plan struct {
	Setup, Proofs  []string
	App            *webApp
	Solo           bool
	Steps          string
	Action, Native string
	// Dir is the project's folder, or "" for the root.
	Dir, Out string
}

// Init writes a contract and workflows for the project that holds the current
// folder. It overwrites nothing.
func Init(ctx context.Context, options Options) (Outcome, error) {
	home, ref, _ := strings.Cut(options.Action, "@")
	if !regexp.MustCompile(`^[\w.-]+/[\w.-]+@[\w./-]+$`).MatchString(options.Action) {
		return Outcome{}, fmt.Errorf("--action is %q; give the action's repository and version, such as %s", options.Action, PlaceholderAction)
	}
	root, dir, stacks, err := survey(ctx)
	if err != nil {
		return Outcome{}, err
	}
	p := plan{Solo: options.Solo, Action: options.Action, Native: home + "/.github/actions/native@" + ref, Dir: dir, Out: path.Join(dir, output.DefaultDir)}
	outcome := Outcome{Detected: []string{}, Written: []string{}, Kept: []string{}}
	for _, found := range stacks {
		outcome.Detected = append(outcome.Detected, found.name)
		p.add(found)
	}
	_, absent := os.Lstat(filepath.Join(root, dir, contract.FileName))
	outcome.Notes = p.notes(absent != nil)

	files, err := p.files()
	if err != nil {
		return Outcome{}, err
	}
	for _, name := range options.Agents {
		more, err := agentFiles(name)
		if err != nil {
			return Outcome{}, err
		}
		files = append(files, more...)
	}
	err = outcome.write(root, files)
	return outcome, err
}

// survey finds the project: at the repository's root or, if no toolchain and no
// contract is there, in the current folder.
func survey(ctx context.Context) (root, dir string, stacks []stack, err error) {
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return "", "", nil, fmt.Errorf("%w; for a new project, run `git init` first", err)
	}
	if root = repo.Root(); root == "" {
		return "", "", nil, errors.New("a bare repository has no place for a contract; run `gauntlet init` in a clone")
	}
	if stacks = detect(ctx, folder(root)); len(stacks) > 0 || folder(root).has(contract.FileName) {
		return root, "", stacks, nil
	}
	here, err := os.Getwd()
	if err != nil {
		return "", "", nil, err
	}
	prefix, err := repo.Run(ctx, "-C", here, "rev-parse", "--show-prefix")
	if stacks = detect(ctx, folder(filepath.Join(root, prefix))); len(stacks) == 0 {
		prefix = ""
	}
	return root, strings.TrimSuffix(prefix, "/"), stacks, err
}

func (p *plan) add(found stack) {
	p.Setup, p.Proofs = append(p.Setup, found.setup...), append(p.Proofs, found.proofs...)
	if found.app != nil {
		p.App = found.app
	}
	for _, step := range found.steps {
		// Only the native action sees what a step installs.
		p.Action = p.Native
		p.Steps += "      - " + strings.ReplaceAll(inFolder(step, p.Dir), "\n", "\n        ") + "\n"
	}
}

// inFolder adapts a step to a project that is not at the root.
func inFolder(step, dir string) string {
	switch {
	case dir == "":
		return step
	case strings.HasPrefix(step, "run:"):
		return step + fmt.Sprintf("\nworking-directory: %q", dir)
	default:
		return strings.NewReplacer("-file: ", "-file: "+dir+"/", "\n  cache: npm", "").Replace(step)
	}
}

func (p *plan) notes(writesContract bool) []string {
	notes := []string{}
	if writesContract && len(p.Proofs) == 0 {
		notes = append(notes, "No test command was recognised, so the contract only looks for conflict markers. Add your commands to it.")
	}
	if writesContract && p.App != nil && len(p.App.Unsent) > 0 {
		notes = append(notes, "The app does not seem to send "+strings.Join(p.App.Unsent, ", ")+", so the contract exempts them for now.")
	}
	if strings.HasPrefix(p.Action, "OWNER/") {
		notes = append(notes, "In the workflows, replace OWNER with the account that hosts the action.")
	}
	return notes
}

func (p *plan) files() ([]file, error) {
	files := []file{
		{path: path.Join(p.Dir, contract.FileName), content: "contract.md"},
		{path: workflowsDir + "/gauntlet.yml", content: "gauntlet.yml"},
		{path: workflowsDir + "/gauntlet-rerun.yml", content: "gauntlet-rerun.yml"},
	}
	if p.Solo {
		files[0].ifKept = "To waive your own findings, add `github: {self_waivers: true}` to the contract's settings."
	}
	for i := range files {
		// Workflows use braces themselves.
		source, err := template.New("").Delims("[[", "]]").ParseFS(templates, "templates/"+files[i].content)
		if err != nil {
			return nil, err
		}
		var text strings.Builder
		if err := source.ExecuteTemplate(&text, files[i].content, p); err != nil {
			return nil, err
		}
		files[i].content = text.String()
	}
	return files, nil
}

func (o *Outcome) write(dir string, files []file) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, next := range files {
		switch err := create(root, next); {
		case err == nil:
			o.Written = append(o.Written, next.path)
		case !errors.Is(err, fs.ErrExist):
			return fmt.Errorf("cannot write %s; mend that and run `gauntlet init` again: %w", next.path, err)
		default:
			o.Kept = append(o.Kept, next.path)
			if kept, _ := root.ReadFile(next.path); next.ifKept != "" && string(kept) != next.content {
				o.Notes = append(o.Notes, next.ifKept)
			}
		}
	}
	return nil
}

func create(root *os.Root, next file) error {
	if err := root.MkdirAll(path.Dir(next.path), 0o755); err != nil {
		return fmt.Errorf("%s cannot be made a folder", path.Dir(next.path))
	}
	out, err := root.OpenFile(next.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = out.WriteString(next.content)
	if err = errors.Join(err, out.Close()); err != nil {
		_ = root.Remove(next.path) // Half a file would be kept by the next try.
	}
	return err
}
