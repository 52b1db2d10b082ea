// Package source holds a compilation's files, positions in them, and diagnostics about them.
package source

// Pos is a place in a compilation's source. The zero Pos is nowhere.
type Pos int32
