package ci

import (
	"regexp"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/document"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// AwaitsJob starts the script of a step that stands for waiting on another job.
const AwaitsJob = "needs "

var summaryJob = regexp.MustCompile(`(?i)(^|[-_ ])(all|ok|success|green|passed|required|gate|status|results?|done|complete|conclusion)($|[-_ ])`)

// awaited gives a job that sums up others, as the one required check, a step
// for each job that it sums up.
func awaited(name string, inherited task.Step, jobs, job *document.Node) []task.Step {
	var steps []task.Step
	for _, need := range job.Get("needs").Items() {
		if summaryJob.MatchString(job.Key) && jobs.Get(need.Text) != nil {
			inherited.Place = task.Place{Path: name, Line: need.Line, Text: AwaitsJob + need.Text}
			steps = append(steps, inherited)
		}
	}
	return steps
}
