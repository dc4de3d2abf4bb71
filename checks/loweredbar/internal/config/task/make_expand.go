package task

import (
	"regexp"
	"strings"
)

var makeReference = regexp.MustCompile(`\$\$|\$[({]([\w.-]+)[)}]|\{\{\s*(\w+)\s*\}\}|\$\(shell `)

// Bounds on the expansion of one line, which end a variable that refers to itself.
const (
	maxReferences = 200
	maxExpansion  = 16 << 10
)

func (m *makefile) expand(text string) string {
	left := maxReferences
	var expand func(text string) string
	expand = func(text string) string {
		return makeReference.ReplaceAllStringFunc(text, func(reference string) string {
			name := strings.Trim(reference, "$(){} ")
			value, isSet := m.variables[name]
			switch left--; {
			case reference == "$$":
				return "$"
			case reference == "$(shell ":
				return "$("
			case !isSet || left < 0 || len(value.Text) > maxExpansion:
				return "${" + strings.NewReplacer("-", "_", ".", "_").Replace(name) + "}"
			}
			return expand(value.Text)
		})
	}
	return expand(unroll(text, expand))
}

var foreachCall = regexp.MustCompile(`\$\(foreach\s+(\w+)\s*,([^,]*),`)

// unroll writes out the first $(foreach name,list,body) of a line.
func unroll(text string, expand func(string) string) string {
	span := foreachCall.FindStringSubmatchIndex(text)
	if span == nil {
		return text
	}
	end := span[1]
	for open := 1; end < len(text); end++ {
		if open += map[byte]int{'(': 1, ')': -1}[text[end]]; open == 0 {
			break
		}
	}
	name, unrolled := text[span[2]:span[3]], text[:span[0]]
	for _, item := range strings.Fields(expand(text[span[4]:span[5]])) {
		if len(unrolled) < maxExpansion {
			unrolled += strings.NewReplacer("$("+name+")", item, "${"+name+"}", item).Replace(text[span[1]:end]) + " "
		}
	}
	return unrolled + text[min(end+1, len(text)):]
}
