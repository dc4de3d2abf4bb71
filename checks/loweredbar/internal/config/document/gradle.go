package document

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var gradleToken = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` +
	`-?\d+(?:\.\d+)?|[\pL_$][\pL\d_$]*|[\n{}()\[\];=]`)

// gradleNoise are the words that say how a value is set, and not which.
var gradleNoise = strings.Fields(`val var def ext extra const private set add addAll listOf setOf mutableListOf
	toBigDecimal BigDecimal new it this project tasks named withType getByName register configure configureEach
	class java by getting`)

var gradleDeclares = strings.Fields("register registering create creating task")

// gradleLinks take the names of tasks, quoted or not.
var gradleLinks = []string{"dependsOn", "finalizedBy"}

func isGradleLiteral(word string) bool {
	return strings.ContainsAny(word[:1], `"'-0123456789`) || word == "true" || word == "false"
}

type gradleWord struct {
	text string
	line int
}

// gradleReader reads the Groovy and Kotlin forms of a Gradle script alike, as
// nested blocks of names and literal values. Groovy has no official grammar.
type gradleReader struct {
	budget
	words     []gradleWord
	constants map[string]*Node
}

func parseGradle(content []byte) (*Node, error) {
	r := &gradleReader{constants: map[string]*Node{}}
	line, at, braces, declaredOn := 1, 0, 0, 0
	text := string(content)
	for _, span := range gradleToken.FindAllStringIndex(text, -1) {
		line += strings.Count(text[at:span[0]], "\n")
		at = span[0]
		word := text[span[0]:span[1]]
		braces += map[string]int{"{": 1, "}": -1}[word]
		// A task of the type Test is not the task named test.
		if slices.Contains(gradleDeclares, word) {
			declaredOn = line
		} else if word == "Test" && declaredOn == line {
			word = "customTest"
		}
		if word[0] != '/' && !slices.Contains(gradleNoise, word) {
			r.words = append(r.words, gradleWord{word, line})
		}
	}
	if braces != 0 {
		return nil, errors.New("its braces do not balance")
	}
	root := &Node{Kind: Map, Line: 1}
	r.block(root)
	return root, r.err
}

func (r *gradleReader) block(parent *Node) {
	if !r.enter() {
		return
	}
	defer r.leave()
	var statement []gradleWord
	for open := 0; len(r.words) > 0 && r.err == nil; {
		word := r.words[0]
		r.words = r.words[1:]
		switch word.text {
		case "(", "[":
			open++
		case ")", "]":
			open--
		case "{":
			block := &Node{Kind: Map, Line: word.line}
			r.block(block)
			if len(block.Children) == 1 && block.Children[0].Key == "" {
				// A closure that is only a value, as in onlyIf { false }.
				block = block.Children[0]
			}
			r.attach(parent, statement, block)
			statement = nil
		case "}":
			r.statement(parent, statement)
			return
		case "\n", ";":
			if open <= 0 {
				r.statement(parent, statement)
				statement = nil
			}
		default:
			statement = append(statement, word)
		}
	}
	r.statement(parent, statement)
}

// statement splits words into leading names and the values after them.
func (r *gradleReader) statement(parent *Node, words []gradleWord) {
	if len(words) == 0 {
		return
	}
	var names []gradleWord
	values := &Node{Kind: List, Line: words[0].line}
	assigned := false
	for i, word := range words {
		constant := r.constants[word.text]
		switch {
		case word.text == "=":
			assigned = true
		case isGradleLiteral(word.text) || (len(names) > 0 && slices.Contains(gradleLinks, names[len(names)-1].text)):
			values.Children = append(values.Children, &Node{Text: unquote(word.text), Line: word.line})
		case constant != nil && i > 0 && (assigned || i == len(words)-1):
			values.Children = append(values.Children, constant)
		case !assigned:
			names = append(names, word)
		}
	}
	if assigned && len(names) == 1 && len(values.Children) == 1 {
		r.constants[names[0].text] = values.Children[0]
	}
	if len(values.Children) == 0 && !assigned {
		values.Children = []*Node{{Text: "true", Line: values.Line}}
	}
	r.attach(parent, names, values)
}

func (r *gradleReader) attach(parent *Node, names []gradleWord, value *Node) {
	if len(names) == 0 && value.Kind == List {
		parent.Children = append(parent.Children, value)
	}
	if len(names) == 0 {
		parent.Children = append(parent.Children, value.Fields()...)
		return
	}
	names = names[max(0, len(names)-maxDepth):]
	for _, name := range slices.Backward(names[1:]) {
		value = &Node{Kind: Map, Line: name.line, Children: []*Node{value.named(unquote(name.text))}}
	}
	parent.Children = append(parent.Children, value.named(unquote(names[0].text)))
}
