package command

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

const standingContract = "GAUNTLET_JOB_CONTRACT.md"

// gauntlet tells the commands that give the whole verdict from those that do a part of the work.
func gauntlet(c *Command, _ string, args []string) {
	values, operands, _ := options(args, "-C --directory --format --accept --base --head --contract --critic --holdout-agent --only --out --shard --signing-key")
	c.Known = true
	if len(operands) == 0 || hasAny(args, "--help -h --version -v") {
		return
	}
	c.Dir = path.Join(c.Dir, cmp.Or(valuesOf(values, "-C --directory")...))
	check := Check{Name: "gauntlet " + operands[0], Program: "gauntlet", Kind: Gate, Args: gauntletFlags(values)}
	switch {
	case cmp.Or(values["--shard"]...) != "":
		check.Name = "gauntlet shard"
	case cmp.Or(values["--report-path"]...) != "":
		check.Name = "gauntlet relay"
	case hasAny(operands[:1], "run action merge"):
		check.Name, check.Covers = "gauntlet", []string{"gauntlet *"}
	case hasAny(operands[:1], "completion contract doctor explain help hook init job loop mcp prompt replay schema version"):
		return
	}
	c.Checks = append(c.Checks, check)
}

// gauntletFlags spells out the flags that decide how much is judged.
func gauntletFlags(values map[string][]string) []string {
	isHead := func(revision string) bool {
		return slices.Contains([]string{"HEAD", "@", "$GITHUB_SHA", "$CI_COMMIT_SHA"}, revision)
	}
	flags := []string{"--only=" + cmp.Or(strings.Join(values["--only"], ","), "all")}
	for _, id := range values["--accept"] {
		flags = append(flags, "--accept="+id)
	}
	if slices.ContainsFunc(values["--base"], isHead) {
		flags = append(flags, "--base=HEAD")
	}
	if head := cmp.Or(values["--head"]...); head != "" && !isHead(head) {
		flags = append(flags, "--head="+head)
	}
	if contract := cmp.Or(values["--contract"]...); contract != "" && path.Clean(contract) != standingContract {
		flags = append(flags, "--contract="+contract)
	}
	for _, agent := range []string{"--critic", "--holdout-agent"} {
		if len(values[agent]) > 0 {
			flags = append(flags, agent)
		}
	}
	return flags
}
