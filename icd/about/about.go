// Package about says which Clinker this is.
package about

// Version is read by the Makefile too.
const Version = "0.1.0"

// Build is a hash of the compiler's code and of the Go that built it, which tools/build-core sets. Elsewhere it is empty.
var Build string
