package translate

// Items counts the work-items of a part that has no guard.
func (p *Part) Items() uint64 {
	items := uint64(max(p.facts.Merged, 1))
	for d, groups := range p.Groups {
		items *= groups * uint64(p.facts.Local[d])
	}
	return items
}
