package delta

import (
	"bytes"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// Most of a changed file is tests that did not change. Where only tests differ,
// the bodies of the others are blanked before parsing, which saves most of the
// work. Whatever might make that matter sends the file back to be read in full.

// piece is a test, found by its indentation. Its body is text[body:end], and
// its closing line, if it has one, text[end:next].
type piece struct{ start, body, end, next int }

// outline cuts a file into its tests, and returns all the other lines too.
func outline(text []byte, openings []string) (pieces []piece, rest []byte) {
	for at := 0; at < len(text); {
		line := lineAt(text, at)
		if p, next := pieceAt(text, at, openings); next > 0 {
			p.next = next
			pieces, at = append(pieces, p), next
			continue
		}
		if len(bytes.TrimSpace(line)) > 0 {
			rest = append(rest, line...)
		}
		at += len(line)
	}
	return pieces, rest
}

func lineAt(text []byte, at int) []byte {
	if end := bytes.IndexByte(text[at:], '\n'); end >= 0 {
		return text[at : at+end+1]
	}
	return text[at:]
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }

// pieceAt returns the test that opens on a line and the offset after it, or 0.
func pieceAt(text []byte, at int, openings []string) (found piece, next int) {
	first := lineAt(text, at)
	heading := bytes.TrimSpace(first)
	braced := bytes.HasSuffix(heading, []byte("{"))
	opens := slices.ContainsFunc(openings, func(opening string) bool { return bytes.HasPrefix(heading, []byte(opening)) })
	if !opens || !braced && !bytes.HasSuffix(heading, []byte(":")) {
		return piece{}, 0
	}
	found = piece{start: at, body: at + len(first), end: at + len(first)}
	var line []byte
	for next = found.body; next < len(text); next += len(line) {
		if line = lineAt(text, next); len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if indentOf(line) <= indentOf(first) {
			break
		}
		found.end = next + len(line)
	}
	if !braced {
		return found, found.end
	}
	if closing := bytes.TrimSpace(line); bytes.HasPrefix(closing, []byte("}")) && len(bytes.Trim(closing, "});")) == 0 && next < len(text) {
		return found, next + len(line)
	}
	return piece{}, 0
}

// isClosed reports whether a body ends every string, comment and block that it opens.
func isClosed(body []byte) bool {
	count := func(mark string) int { return bytes.Count(body, []byte(mark)) }
	return len(body) > 0 && count("`")%2 == 0 && count(`"""`)%2 == 0 && count("'''")%2 == 0 && count("/*")+count("*/") == 0 &&
		count("{") == count("}") && count("(") == count(")")
}

// blankEqualTests returns both sides with a stub for the body of each test that
// they share, and where the stubs are. Of a row of such tests, only the first and
// the last are left. Offsets and lines stay as they were.
func blankEqualTests(texts [2][]byte, openings []string) (blanked [2][]byte, stubs [2][]int32) {
	var pieces [2][]piece
	var rest [2][]byte
	for i, text := range texts {
		pieces[i], rest[i] = outline(text, openings)
	}
	if !bytes.Equal(rest[0], rest[1]) {
		return texts, stubs
	}
	shared := sharedTests(texts, pieces)
	apart := !usesEdited(texts, pieces, shared, rest[0])
	blanked = [2][]byte{bytes.Clone(texts[0]), bytes.Clone(texts[1])}
	for at, test := range shared {
		// The two ends of a row of such tests show whatever befalls the row.
		inner := apart && test.unique && at > 0 && at+1 < len(shared) &&
			test.follows(shared[at-1], texts) && shared[at+1].follows(test, texts)
		for i, p := range test.sides {
			if inner {
				erase(blanked[i][p.start:p.next])
			} else {
				stubs[i] = append(stubs[i], int32(p.body+blank(blanked[i][p.body:p.end])))
			}
		}
	}
	slices.Sort(stubs[0])
	return blanked, stubs
}

// nameOf is the last word before a heading's first parenthesis.
func nameOf(heading []byte) string {
	name, _, _ := bytes.Cut(heading, []byte("("))
	name = bytes.TrimSpace(name)
	if !bytes.Contains(name, []byte(" ")) {
		return string(heading) // A test that is declared by a call has its name in the arguments.
	}
	return string(name[bytes.LastIndexByte(name, ' ')+1:])
}

// blank leaves of a body one statement, 0, and returns its offset.
func blank(body []byte) int {
	first := len(body) - len(bytes.TrimLeft(body, " \t\n"))
	erase(body[first:])
	body[first] = '0'
	return first
}

func erase(text []byte) {
	for at := range text {
		if text[at] != '\n' {
			text[at] = ' '
		}
	}
}

// outlineSuffices reports whether the blanked tests can have no bearing on the
// others: none of them differs, and no test or check went missing.
func (f *File) outlineSuffices(stubs [2][]int32) bool {
	var checks [2]int
	for i, content := range []Content{f.Before, f.After} {
		for _, test := range content.differing {
			checks[i] += len(test.Checks)
			if at, _ := slices.BinarySearch(stubs[i], test.Start); test.Row && len(test.Checks) == 0 || at < len(stubs[i]) && stubs[i][at] < test.End {
				return false
			}
		}
	}
	return f.Before.Read && f.After.Read && f.After.Tests >= f.Before.Tests && checks[1] >= checks[0]
}

// outlinedUsers lists the outlined files whose blanked tests may use a helper
// that changed in another file.
func (r *reader) outlinedUsers(files []*File) ([]int, error) {
	owners, everyFile := map[string][]*File{}, false
	var names []string
	for _, file := range files {
		everyFile = everyFile || file.ChangesHelpers() && (file.After.Tests == 0 || !suite.IsNamedAsTest(file.Path()))
		for _, name := range file.helpers {
			if owners[name] = append(owners[name], file); name != "" && len(owners[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 && !everyFile {
		return nil, nil
	}
	words := source.NewKeywords(names...)
	var users []int
	for i, file := range files {
		if !file.outlined {
			continue
		}
		text, err := r.after.content(file.New)
		if err != nil {
			return nil, err
		}
		uses := everyFile
		for _, name := range words.All(text) {
			uses = uses || !slices.Contains(owners[name], file)
		}
		if uses {
			users = append(users, i)
		}
	}
	return users, nil
}
