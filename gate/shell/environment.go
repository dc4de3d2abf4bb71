package shell

import (
	"encoding/base64"
	"os"
	"slices"
	"strings"
)

var (
	credentials = []string{
		"GITHUB_TOKEN", "GH_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_ENTERPRISE_TOKEN",
		"INPUT_GITHUB-TOKEN", "INPUT_GITHUB_TOKEN", "INPUT_SIGNING-KEY", "GAUNTLET_SIGNING_KEY",
		"ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
	}
	runnerChannels = []string{
		"GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY",
		"ACTIONS_RUNTIME_URL", "ACTIONS_CACHE_URL", "ACTIONS_RESULTS_URL", "ACTIONS_ID_TOKEN_REQUEST_URL",
	}
	// Git sets these for hooks. They would point a test's own git commands at
	// the user's repository.
	gitLocations = []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_PREFIX",
	}
	withheld = slices.Concat(credentials, runnerChannels, gitLocations)
)

// shortestCredential keeps a placeholder such as "x" from taking unrelated
// variables with it.
const shortestCredential = 12

// Environ is the environment that commands get: the caller's, less the gate's
// credentials under any name, the action's inputs, the runner's command files
// and runtime tokens, and the variables that tell git where a repository is.
func (r Runner) Environ() []string {
	environ := r.Env
	if environ == nil {
		environ = os.Environ()
	}
	var secrets []string
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); slices.Contains(credentials, name) && len(value) >= shortestCredential {
			// The second form is that of the header with which git signs in.
			secrets = append(secrets, value, base64.StdEncoding.EncodeToString([]byte("x-access-token:"+value)))
		}
	}
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "INPUT_") || slices.Contains(withheld, name) ||
			slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(value, secret) })
	})
}
