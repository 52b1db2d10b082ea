package main

import "slices"

// batch is the sub-tests of one process.
type batch []subtest

// batches groups up to size neighbours that can share a process. Long sub-tests go alone, and first.
func batches(subtests []subtest, size int) []batch {
	var long, others []batch
	for _, s := range subtests {
		switch last := len(others) - 1; {
		case s.long:
			long = append(long, batch{s})
		case last >= 0 && len(others[last]) < size && s.canJoin(others[last][0]):
			others[last] = append(others[last], s)
		default:
			others = append(others, batch{s})
		}
	}
	return append(long, others...)
}

func (s subtest) canJoin(other subtest) bool {
	return s.selectors != nil && slices.Equal(s.command, other.command) &&
		slices.Equal(s.last, other.last) && slices.Equal(s.variables, other.variables)
}

func (b batch) commandLine() []string {
	words := slices.Clone(b[0].command)
	for _, s := range b {
		words = append(words, s.selectors...)
	}
	return append(words, b[0].last...)
}
