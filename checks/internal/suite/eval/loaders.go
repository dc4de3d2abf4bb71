package eval

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/datafile"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// These hold names as simplified gives them.
var (
	// decoders turn a file or its text into data, where they belong to one of the libraries.
	// A function whose reader keeps no module is listed as both.
	decoders = wordSet(`parse load loads safeload fullload loadall safeloadall loadfile safeloadfile parsefile read readall foreach table
		reader dictreader unmarshal unmarshalstrict decode decodefile fromstr fromslice fromreader readvalue readtree fromjson
		deserialize deserializeobject decodefromstring jsondecode yamlparsefile readjson readjsonsync require fixture`)
	libraries = wordSet(`json json5 ujson orjson simplejson yaml jsyaml psych toml tomli tomllib csv csvparse serdejson serdeyaml
		objectmapper yamlmapper jsonmapper jacksonobjectmapper gson gsonbuilder jsonserializer jsonconvert jsondecode yamlparsefile
		fsextra require createrequire cy fromstr fromslice fromreader`)
	// lineReaders give the lines of a file or of its text.
	lineReaders = wordSet("open file lines readlines readalllines splitlines eachline foreach split explode")
	// getters look a key up, and views give the same data under another type.
	getters = wordSet("get fetch path getproperty")
	views   = wordSet("asarray asobject elements enumeratearray toa tolist toarray")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var punctuation = strings.NewReplacer("_", "", "-", "")

// simplified gives the spellings of one name in every language the same form.
func simplified(name string) string { return strings.ToLower(punctuation.Replace(name)) }

// formOf says how a call reads the file that it names, if it is one that loads data.
func formOf(call *value) (form datafile.Form, loads bool) {
	name := simplified(call.Args[0].Text)
	if !isDecoder(call.Args[0]) {
		return datafile.Lines, lineReaders[name] && !isOwnCode(origin(call.Args[0]))
	}
	headed := name == "dictreader" || name == "table"
	call.Walk(func(part *value) {
		if part.Kind == tree.KindPair && slices.Contains([]string{"headers", "header", "columns"}, part.Args[0].Text) {
			headed = headed || part.Args[1].Same(trueValue)
		}
	})
	if headed {
		return datafile.Headed, true
	}
	return datafile.Document, true
}

// isDecoder tells a library's function from one of the code under test, which may parse the same file.
func isDecoder(callee *value) bool {
	if !decoders[simplified(callee.Text)] && callee.Kind != tree.KindCall {
		return false
	}
	for part := callee; part != nil && !isOwnCode(part); part = part.Arg(0) {
		for word := range strings.FieldsFuncSeq(part.Text+"/"+part.Module, func(r rune) bool { return strings.ContainsRune(`/.:\`, r) }) {
			if libraries[simplified(word)] && (part.Kind != tree.KindMember || part != callee && !isOwnCode(origin(part))) {
				return true
			}
		}
	}
	return false
}

func isOwnCode(name *value) bool { return strings.HasPrefix(name.Module, ".") }

// fileNamedIn returns the path of the data file that the texts in a value spell, or "".
func (m *machine) fileNamedIn(v *value) string {
	var pieces []string
	named := false
	v.Walk(func(part *value) {
		if !named && part.Kind == tree.KindString {
			pieces, named = append(pieces, part.Text), datafile.HasFormat(part.Text)
		}
	})
	if !named {
		return ""
	}
	const mostPieces = 6
	return m.findData(pieces[max(0, len(pieces)-mostPieces):])
}

// dataFolders are where runners and their plug-ins look for a file that is named alone.
var dataFolders = []string{"", "testdata", "fixtures", "data", "resources"}

// findData looks for a file from the test code's folders upwards. What a path
// starts from is seldom known, so its first pieces may have to be left out.
func (m *machine) findData(pieces []string) string {
	key := path.Join(pieces...)
	if found, known := m.data.paths[key]; known {
		return found
	}
	var folders []string
	for _, file := range append([]string{m.path}, slices.Sorted(maps.Keys(m.modules))...) {
		for dir := file; dir != "." && m.modules[file] != nil; {
			if dir = path.Dir(dir); !slices.Contains(folders, dir) {
				folders = append(folders, dir)
			}
		}
	}
	m.data.paths[key] = m.firstData(folders, pieces)
	return m.data.paths[key]
}

func (m *machine) firstData(folders, pieces []string) string {
	for first := range pieces {
		for _, inner := range dataFolders {
			for _, dir := range folders {
				name := path.Join(dir, inner, path.Join(pieces[first:]...))
				if strings.HasPrefix(name, "../") || !datafile.Is(name) {
					continue
				}
				if content, err := m.workspace.read(name); err != nil {
					m.err = err
				} else if content != nil {
					return name
				}
			}
		}
	}
	return ""
}
