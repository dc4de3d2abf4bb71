package main

import (
	"fmt"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// changeFlags say which change to judge, and what to accept in it.
type changeFlags struct {
	base, head, contract string
	accept               []string
}

func (f *changeFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.base, "base", "", "compare with the merge base of `REV` (default: the default branch)")
	flags.StringVar(&f.head, "head", "", "judge `REV` (default: the working tree, untracked files included)")
	flags.StringVar(&f.contract, "contract", "", "take the standing contract from `FILE`, and run its commands in this folder")
	flags.StringSliceVar(&f.accept, "accept", nil, "waive the finding with this `ID`; may be repeated")
}

func (f *changeFlags) request() (round.Request, error) {
	request := round.Request{Dir: ".", Base: f.base, Head: f.head, Contract: f.contract}
	for _, id := range f.accept {
		id = strings.ToLower(id)
		if len(id) != 16 || strings.Trim(id, "0123456789abcdef") != "" {
			return request, fmt.Errorf("--accept %q is not a finding's id; give the 16 hex digits that the report shows", id)
		}
		request.Waivers = append(request.Waivers, gate.Waiver{Finding: id, By: userName(), Reason: "accepted with --accept"})
	}
	return request, nil
}

func userName() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "the local user"
}

func addOutFlag(command *cobra.Command, out *string) {
	command.Flags().StringVar(out, "out", "", "write the report and evidence to `DIR`")
}

func needURLs(command *cobra.Command, urls []string) error {
	if len(urls) == 0 {
		return fmt.Errorf("name at least one page, as in `%s http://localhost:3000/`", command.CommandPath())
	}
	return nil
}

// completeWith has the shell offer a flag's values, and not file names.
func completeWith[T ~string](command *cobra.Command, flag string, values ...T) {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}
