package translate

import "testing"

// StoredShader is what a store holds of a shader.
type StoredShader = storedShader

// StoreEverything makes even the quickest result worth storing, until the test ends.
func StoreEverything(t *testing.T) {
	old := worthStoring
	worthStoring = 0
	t.Cleanup(func() { worthStoring = old })
}

// Items counts the work-items of a part that has no guard.
func (p *Part) Items() uint64 {
	items := uint64(max(p.facts.Merged, 1))
	for d, groups := range p.Groups {
		items *= groups * uint64(p.facts.Local[d])
	}
	return items
}
