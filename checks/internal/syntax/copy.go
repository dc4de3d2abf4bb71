package syntax

/*
#include <stdbool.h>
#include <stdint.h>

// The part of tree-sitter's api.h that is used here. The Go binding links it.
typedef struct { uint32_t context[4]; const void *id, *tree; } Node;
typedef struct { const void *tree, *id; uint32_t context[3]; } Cursor;
typedef struct { uint32_t row, column; } Point;
Cursor ts_tree_cursor_new(Node);
void ts_tree_cursor_delete(Cursor *);
Node ts_tree_cursor_current_node(const Cursor *);
uint16_t ts_tree_cursor_current_field_id(const Cursor *);
bool ts_tree_cursor_goto_first_child(Cursor *);
bool ts_tree_cursor_goto_next_sibling(Cursor *);
bool ts_tree_cursor_goto_parent(Cursor *);
uint16_t ts_node_symbol(Node);
uint32_t ts_node_start_byte(Node);
uint32_t ts_node_end_byte(Node);
Point ts_node_start_point(Node);
bool ts_node_is_missing(Node);

typedef struct { uint32_t start, end, row, depth; uint16_t symbol, field; bool missing; } Flat;

// flatten lists up to room nodes in source order, and returns their number.
static uint32_t flatten(const Node *root, Flat *out, uint32_t room) {
	Cursor cursor = ts_tree_cursor_new(*root);
	uint32_t count = 0, depth = 0;
	do {
		Node node = ts_tree_cursor_current_node(&cursor);
		uint32_t start = ts_node_start_byte(node), end = ts_node_end_byte(node);
		out[count++] = (Flat){
			start, end, ts_node_start_point(node).row, depth,
			ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor), start == end && ts_node_is_missing(node),
		};
		if (ts_tree_cursor_goto_first_child(&cursor)) {
			depth++;
			continue;
		}
		while (!ts_tree_cursor_goto_next_sibling(&cursor) && ts_tree_cursor_goto_parent(&cursor)) depth--;
	} while (depth > 0 && count < room);
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C"

import (
	"context"
	"errors"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// maxDepth lets the users of a Piece recurse.
const maxDepth = 2000

// ErrTooDeep is the error for syntax that nests past the limit.
var ErrTooDeep = errors.New("the file nests more than 2,000 levels deep; simplify it, or list it under `ignore:`")

// Read parses text and copies the whole tree to Go in one call, which is many
// times faster than asking tree-sitter about each node. Comments are left out.
// A syntax error is no error here; see Piece.Fault.
func Read(ctx context.Context, language Language, text []byte) (root *Piece, err error) {
	err = Parse(ctx, language, text, func(node *Node) error {
		flat := make([]C.Flat, max(1, node.DescendantCount()))
		count := C.flatten((*C.Node)(unsafe.Pointer(node)), &flat[0], C.uint32_t(len(flat)))
		root, err = assemble(flat[:count], namesOf(language), string(text))
		return err
	})
	return root, err
}

func assemble(flat []C.Flat, names *grammarNames, text string) (*Piece, error) {
	pieces := make([]Piece, len(flat))
	// path holds the open piece at each depth, and last its latest child.
	var path, last [maxDepth + 2]*Piece
	kids := make([]*Piece, 0, len(flat))
	skipBelow := C.uint32_t(maxDepth + 1)
	for i, f := range flat {
		if f.depth > maxDepth {
			return nil, ErrTooDeep
		}
		if f.depth > skipBelow {
			continue
		}
		kind := names.kind(uint16(f.symbol))
		if skipBelow = maxDepth + 1; kind.ignored && i > 0 {
			skipBelow = f.depth
			continue
		}
		p := &pieces[i]
		*p = Piece{
			Kind: kind.name, Role: names.fields[f.field], Text: text[f.start:f.end],
			Line: int32(f.row) + 1, Start: int32(f.start), named: kind.named, missing: bool(f.missing),
		}
		path[f.depth], last[f.depth] = p, nil
		if i == 0 {
			continue
		}
		if elder := last[f.depth-1]; elder != nil {
			elder.next = p
		} else {
			path[f.depth-1].first = p
		}
		last[f.depth-1] = p
	}
	for i := range pieces {
		from := len(kids)
		for kid := pieces[i].first; kid != nil; kid = kid.next {
			if kid.named {
				kids = append(kids, kid)
			}
		}
		pieces[i].Kids = kids[from:len(kids):len(kids)]
	}
	return &pieces[0], nil
}

type kindName struct {
	name           string
	named, ignored bool
}

// grammarNames spells out a grammar's numbers.
type grammarNames struct {
	kinds  []kindName
	fields []string
}

func (g *grammarNames) kind(symbol uint16) kindName {
	if int(symbol) >= len(g.kinds) {
		return kindName{name: errorKind, named: true}
	}
	return g.kinds[symbol]
}

var knownNames sync.Map // Language to *grammarNames

func namesOf(language Language) *grammarNames {
	if known, found := knownNames.Load(language); found {
		return known.(*grammarNames)
	}
	grammar := sitter.NewLanguage(language.grammar())
	names := &grammarNames{fields: []string{""}}
	for id := range uint16(grammar.NodeKindCount()) {
		name, named := grammar.NodeKindForId(id), grammar.NodeKindIsNamed(id)
		ignored := named && (strings.HasSuffix(name, "comment") || name == "line_continuation")
		names.kinds = append(names.kinds, kindName{name, named, ignored})
	}
	for id := range uint16(grammar.FieldCount()) {
		names.fields = append(names.fields, grammar.FieldNameForId(id+1))
	}
	knownNames.Store(language, names)
	return names
}
