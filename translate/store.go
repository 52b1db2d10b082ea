package translate

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"sync"
	"time"

	"clinker/translate/ir"
	"clinker/translate/lower"
)

// Store keeps the compiler's results between processes. It may lose an entry, but must not alter one.
type Store interface {
	Get(key [sha256.Size]byte) []byte
	Put(key [sha256.Size]byte, data []byte)
}

// worthStoring is the least work whose result is stored. Less is not worth a file.
var worthStoring = 3 * time.Millisecond

// programStore is a Store as one program uses it.
type programStore struct {
	Store
	// digest covers all that the program's shaders depend on, but for the kernel and the launch.
	digest func() []byte
}

// UseStore has the kernels look in a store before they compile, and add to it.
// The build names this very compiler. Call it before the program is shared.
func (p *Program) UseStore(store Store, build string) {
	if p.store != nil || p.target.CheckBounds { // A checked shader refers to positions in the source.
		return
	}
	p.store = &programStore{store, sync.OnceValue(func() []byte {
		hash := sha256.New()
		_, _ = fmt.Fprintf(hash, "%q %#v\n", build, *p.target)
		hash.Write(p.Binary())
		return hash.Sum(nil)
	})}
}

// stored returns the result of work, which must depend on nothing but the kernel and the facts.
func stored[T any](k *Kernel, what string, facts []byte, work func() (T, error)) (T, error) {
	store := k.program.store
	if store == nil {
		return work()
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%x %q %s %x", store.digest(), k.Name, what, facts))
	var result T
	if data := store.Get(key); data != nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&result) == nil {
		return result, nil
	}
	start := time.Now()
	result, err := work()
	var data bytes.Buffer
	if err == nil && time.Since(start) >= worthStoring && gob.NewEncoder(&data).Encode(result) == nil {
		store.Put(key, data.Bytes())
	}
	return result, err
}

// storedShader adds the fields that a Shader does not export.
type storedShader struct {
	Shader  *Shader
	Data    lower.Data
	Printed [][]ir.PrintedArg
}

// storedShaderOf is stored for a shader.
func (k *Kernel) storedShaderOf(part *Part, work func() (*Shader, error)) (*Shader, error) {
	s, err := stored(k, "shader", part.Key, func() (storedShader, error) {
		shader, err := work()
		if err != nil {
			return storedShader{}, err
		}
		return storedShader{shader, shader.data, shader.printed}, nil
	})
	if err == nil {
		s.Shader.kernel, s.Shader.data, s.Shader.printed = k, s.Data, s.Printed
	}
	return s.Shader, err
}
