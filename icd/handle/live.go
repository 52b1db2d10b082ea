package handle

import "iter"

// Live yields every object that has a valid handle.
func Live() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		for i := 0; i < len(pages) && pages[i].Load() != nil; i++ {
			for j := range pageSlots {
				if h := pages[i].Load()[j].Load(); h != nil && !yield(h.self) {
					return
				}
			}
		}
	}
}
