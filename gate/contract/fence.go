package contract

import "strings"

var (
	// fenceWord keeps a quoted value, as in title="setup and test", in one word.
	fenceWord = lazyRegexp(`(?:"[^"]*"|'[^']*'|,\s+|\S)+`)
	// listedPath leaves the commas of *.{js,ts} alone.
	listedPath = lazyRegexp(`(?:\{[^{}]*\}|[^,])+`)
)

// readFence applies the words after a code fence's language. Words that are
// meant for other readers of Markdown are ignored.
func (c *Contract) readFence(block *Block, words []string, line int) error {
	for _, word := range fenceWord().FindAllString(strings.Join(words, " "), -1) {
		name, value, _ := strings.Cut(word, "=")
		switch name = strings.ToLower(name); {
		case strings.EqualFold(word, "independent"):
			block.Independent = true
		case strings.EqualFold(word, "setup"):
			block.Setup = true
		case name == "paths":
			listed := listedPath().FindAllString(strings.Trim(value, `"'`), -1)
			if len(listed) == 0 {
				return errorAt(line, "`paths=` names no path; write it like paths=web/**,package.json")
			}
			for _, pattern := range listed {
				block.Paths = append(block.Paths, strings.Trim(pattern, ` "'`))
			}
		case strings.HasPrefix(name, "path") || strings.HasPrefix(name, "indep"):
			c.note(line, "`%s` has no effect; a code fence takes `independent`, `setup` and `paths=`", word)
		}
	}
	if block.Setup && block.Independent {
		return errorAt(line, "a block cannot be both `setup` and `independent`, since every shard runs the setup; keep one")
	}
	if err := block.Paths.check("`paths=`"); err != nil {
		return errorAt(line, "%v", err)
	}
	return nil
}
