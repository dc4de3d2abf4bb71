package task

import (
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

var (
	dockerInstruction = regexp.MustCompile(`(?im)^(FROM|RUN|COPY)[ \t]+((?:--\S+[ \t\\\n]+)*)((?:.*\\\n)*.*)`)
	dockerStage       = regexp.MustCompile(`(?i)^(\S+)(?:\s+AS\s+(\S+))?`)
	dockerSource      = regexp.MustCompile(`--from=(\S+)`)
)

// dockerStages reads each stage of an image as a task, with the stages that it
// is built from. The last is the default.
func dockerStages(side *revision.Side, name string, _ []string) []Task {
	text := side.Text(name)
	var tasks []Task
	stages := map[string]bool{}
	line, at := 1, 0
	for _, span := range dockerInstruction.FindAllStringSubmatchIndex(text, -1) {
		line, at = line+strings.Count(text[at:span[6]], "\n"), span[6]
		instruction, flags, rest := strings.ToUpper(text[span[2]:span[3]]), text[span[4]:span[5]], text[span[6]:span[7]]
		needed := dockerSource.FindStringSubmatch(flags)
		if stage := dockerStage.FindStringSubmatch(rest); instruction == "FROM" && stage != nil {
			tasks, needed = append(tasks, Task{Name: stage[2]}), stage
			stages[stage[2]] = true
		}
		if len(tasks) == 0 {
			continue
		}
		current := &tasks[len(tasks)-1]
		if needed != nil && stages[needed[1]] && needed[1] != current.Name {
			current.Steps = append(current.Steps, stepAt(name, line, "docker build --target "+needed[1]))
		}
		if instruction == "RUN" {
			current.Steps = append(current.Steps, stepAt(name, line, rest))
		}
	}
	if len(tasks) > 0 && tasks[len(tasks)-1].Name != "" {
		tasks = withDefault(tasks, tasks[len(tasks)-1].Name)
	}
	return tasks
}
