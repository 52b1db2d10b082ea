package source

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLogLooksLikeClangs(t *testing.T) {
	var d Diagnostics
	main := d.Files.Add("main.cl", "\r\n#include \"a.h\"\r\n", 0)
	header := d.Files.Add("a.h", "one\r\t/* é */ two\r\n", main.Pos(11))
	d.Errorf(header.Pos(14), "bad %s", "two")
	d.Notef(header.Pos(0), "see one")
	d.Warnf(0, "nowhere")
	assert.Equal(t, "In file included from main.cl:2:\na.h:2:11: error: bad two\n\t/* é */ two\n\t        ^\n"+
		"a.h:1:1: note: see one\none\n^\nwarning: nowhere\n", d.String())
}

func TestLogIsBoundedText(t *testing.T) {
	var d Diagnostics
	f := d.Files.Add("f", strings.Repeat("\xff\x00x", 1<<16), 0)
	for range 1000 {
		d.Errorf(f.Pos(1<<16), "error")
		d.Notef(f.Pos(0), "note")
	}
	assert.Len(t, d.List, 2*maxErrors)
	log := d.String()
	assert.Less(t, len(log), 1<<15)
	assert.NotContains(t, log, "\x00")
	assert.Equal(t, strings.ToValidUTF8(log, ""), log)
	assert.Contains(t, log, "too many errors")
}

func TestWarningOptions(t *testing.T) {
	strict := Diagnostics{WarningsAreErrors: true}
	strict.Warnf(0, "w")
	assert.True(t, strict.Failed())

	quiet := Diagnostics{WarningsAreErrors: true, NoWarnings: true}
	quiet.Warnf(0, "w")
	quiet.Notef(0, "n")
	assert.False(t, quiet.Failed())
	assert.Empty(t, quiet.String())
}
