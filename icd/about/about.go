// Package about says which Clinker this is.
package about

// Version is read by the Makefile too.
const Version = "0.1.0"
