package syntax

// void ts_set_allocator(void *malloc, void *calloc, void *realloc, void *free);
import "C"

// The Go binding sends each of the parser's allocations from C through Go and
// back to the C library. Null pointers make it call the C library directly.
func init() { C.ts_set_allocator(nil, nil, nil, nil) }
