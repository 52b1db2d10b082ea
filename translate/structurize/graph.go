package structurize

import (
	"slices"

	"clinker/translate/ir"
)

// node is a block, the start, or a dispatcher.
type node struct {
	block *Block
	index int
	edges []edge
	// dispatcher, if set, takes all edges that led here.
	dispatcher *node

	// loop is the header of the innermost loop that holds the node; outerLoop, for a header, that of the next.
	loop, outerLoop *node
	// order is the place in reverse postorder.
	order     int
	dominator *node
	// ways counts the forward edges that lead here, a nested one as several.
	ways int
	// followers are built after the node's code, within its loop, and afterLoop after the loop that it heads.
	followers, afterLoop []*node
	// leavesTo is a later node that some edge out of the loop that the node heads leads to.
	leavesTo *node

	// reach is the construct whose exit leads here, and restart the loop that the node heads.
	reach, restart *ir.Value

	// These serve one search at a time.
	visit, number, lowest int
	onStack, isEntry      bool
}

type edge struct {
	to     *node
	nested bool
}

type graph struct {
	nodes      []*node
	start      *node
	visits     int
	dispatches bool
}

func newGraph(blocks []Block) *graph {
	g := &graph{nodes: make([]*node, len(blocks))}
	for i := range blocks {
		g.nodes[i] = &node{block: &blocks[i], index: i}
	}
	for i, n := range g.nodes {
		for _, e := range blocks[i].Edges {
			n.edges = append(n.edges, edge{g.nodes[e.To], e.Nested})
		}
	}
	g.start = &node{edges: []edge{{to: g.nodes[0]}}}
	return g
}

// reversePostorder lists and numbers the nodes that can be reached.
func (g *graph) reversePostorder() []*node {
	g.visits++
	var order []*node
	var search func(n *node)
	search = func(n *node) {
		n.visit = g.visits
		for _, e := range slices.Backward(n.edges) {
			if e.to.visit != g.visits {
				search(e.to)
			}
		}
		order = append(order, n)
	}
	search(g.start)
	slices.Reverse(order)
	for i, n := range order {
		n.order = i
	}
	return order
}

// findLoops gives one header to each cycle among the members of the loop outer, and to the cycles within those.
// It reports false if they are nested deeper than depth.
func (g *graph) findLoops(members []*node, outer *node, depth int) bool {
	cycles := g.cycles(members, outer)
	if depth == 0 {
		return len(cycles) == 0
	}
	for _, cycle := range cycles {
		for _, n := range cycle {
			n.loop, n.isEntry = cycle[0], false
		}
	}
	for _, n := range members {
		for _, e := range n.edges {
			e.to.isEntry = e.to.isEntry || e.to.loop != n.loop
		}
	}
	for i, cycle := range cycles {
		entries := slices.DeleteFunc(slices.Clone(cycle), func(n *node) bool { return !n.isEntry })
		header := entries[0]
		if len(entries) > 1 {
			header = g.dispatcher(entries)
			cycles[i] = append(cycle, header)
		}
		header.outerLoop = outer
		for _, n := range cycles[i] {
			n.loop = header
		}
	}
	for _, n := range members {
		for i, e := range n.edges {
			if d := e.to.dispatcher; d != nil && d != n {
				n.edges[i].to = d
			}
		}
	}
	return !slices.ContainsFunc(cycles, func(cycle []*node) bool { return !g.findLoops(cycle, cycle[0].loop, depth-1) })
}

func (g *graph) dispatcher(entries []*node) *node {
	g.dispatches = true
	d := &node{}
	for _, entry := range entries {
		entry.dispatcher = d
		d.edges = append(d.edges, edge{to: entry})
	}
	return d
}

// cycles returns the strongly connected parts of a loop once its header is taken out, by Tarjan's algorithm.
func (g *graph) cycles(members []*node, header *node) (found [][]*node) {
	g.visits++
	var stack []*node
	count := 0
	var search func(n *node)
	search = func(n *node) {
		count++
		n.visit, n.number, n.lowest, n.onStack = g.visits, count, count, true
		bottom, toItself := len(stack), false
		stack = append(stack, n)
		for _, e := range n.edges {
			if e.to == header || e.to.loop != header {
				continue
			}
			if e.to.visit != g.visits {
				search(e.to)
			}
			if e.to.onStack {
				n.lowest = min(n.lowest, e.to.lowest)
			}
			toItself = toItself || e.to == n
		}
		if n.lowest != n.number {
			return
		}
		for _, member := range stack[bottom:] {
			member.onStack = false
		}
		if toItself || len(stack) > bottom+1 {
			found = append(found, slices.Clone(stack[bottom:]))
		}
		stack = stack[:bottom]
	}
	for _, n := range members {
		if n.visit != g.visits {
			search(n)
		}
	}
	return found
}

// place decides where each node of a reducible graph is built.
func (g *graph) place(order []*node) {
	for _, n := range order {
		if n != g.start {
			n.attach()
		}
		for _, e := range n.edges {
			if e.to.order <= n.order {
				continue
			}
			if n.loop != nil && !e.to.isWithin(n.loop) {
				n.loop.leavesTo = e.to
			}
			e.to.dominator = commonDominator(e.to.dominator, n)
			if e.to.ways++; e.nested {
				e.to.ways++
			}
		}
	}
}

func (n *node) attach() {
	var left *node
	for loop := n.dominator.loop; loop != nil && !n.isWithin(loop); loop = loop.outerLoop {
		left = loop
	}
	switch {
	case left != nil:
		left.afterLoop = append(left.afterLoop, n)
	case n.ways > 1:
		n.dominator.followers = append(n.dominator.followers, n)
	}
}

func (n *node) isWithin(header *node) bool {
	loop := n.loop
	for loop != nil && loop.order > header.order {
		loop = loop.outerLoop
	}
	return loop == header
}

func commonDominator(a, b *node) *node {
	for a != nil && a != b {
		if a.order > b.order {
			a = a.dominator
		} else {
			b = b.dominator
		}
	}
	return b
}
