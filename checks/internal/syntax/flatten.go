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
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Flat is a node of a tree that is listed in source order.
type Flat struct {
	// Kind is the grammar's name for it, and Field the one that it fills in its parent.
	Kind, Field string
	// Line counts from 1, Start and End in bytes, and Depth from 0 at the root.
	Line, Start, End, Depth int32
	// Named is false for keywords and punctuation. Flawed marks what the grammar
	// could not read, and a token that it had to assume.
	Named, Flawed bool
}

// Flatten parses text and returns the number of its nodes, and a function that
// gives each. It calls into C once, which is many times faster than asking
// tree-sitter about every node.
func Flatten(ctx context.Context, language Language, text []byte) (count int, at func(int) Flat, err error) {
	var nodes []C.Flat
	err = Parse(ctx, language, text, func(root *Node) error {
		nodes = make([]C.Flat, max(1, root.DescendantCount()))
		count = int(C.flatten((*C.Node)(unsafe.Pointer(root)), &nodes[0], C.uint32_t(len(nodes))))
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	names, size := namesOf(language), int32(len(text))
	return count, func(i int) Flat {
		n := &nodes[i]
		flat := Flat{Kind: "ERROR", Named: true, Flawed: true}
		if int(n.symbol) < len(names.kinds) {
			flat = names.kinds[n.symbol]
			flat.Flawed = bool(n.missing)
		}
		flat.Field, flat.Line, flat.Depth = names.fields[n.field], int32(n.row)+1, int32(n.depth)
		flat.Start, flat.End = min(int32(n.start), size), min(int32(n.end), size)
		return flat
	}, nil
}

// grammarNames spells out a grammar's numbers.
type grammarNames struct {
	kinds  []Flat
	fields []string
}

var knownNames sync.Map // Language to *grammarNames

func namesOf(language Language) *grammarNames {
	if known, found := knownNames.Load(language); found {
		return known.(*grammarNames)
	}
	grammar := sitter.NewLanguage(language.grammar())
	names := &grammarNames{fields: []string{""}}
	for id := range uint16(grammar.NodeKindCount()) {
		names.kinds = append(names.kinds, Flat{Kind: grammar.NodeKindForId(id), Named: grammar.NodeKindIsNamed(id)})
	}
	for id := range uint16(grammar.FieldCount()) {
		names.fields = append(names.fields, grammar.FieldNameForId(id+1))
	}
	knownNames.Store(language, names)
	return names
}
