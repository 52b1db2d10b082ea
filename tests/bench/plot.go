package main

import (
	"fmt"
	"html"
	"math"
	"os"
	"strings"
)

var peerColours = []string{"#0969da", "#bc4c00", "#1a7f37", "#8250df"}

// plot draws a dot for each row and peer, at its ratio on a logarithmic axis.
func plot(path string, drivers []*driver, rows []string) error {
	const lineHeight, labelWidth, octaveWidth, octavesLeft, octavesRight = 16, 420, 50, 3, 6
	first, peers := drivers[0], drivers[1:]
	var svg strings.Builder
	text := func(x float64, line int, anchor, colour, words string) {
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d" text-anchor="%s" fill="%s">%s</text>`+"\n", x, line*lineHeight+4, anchor, colour, html.EscapeString(words))
	}
	place := func(ratio float64) float64 {
		return labelWidth + octaveWidth*(octavesLeft+min(max(math.Log2(ratio), -octavesLeft), octavesRight))
	}
	top := len(peers) + 3
	bottom := (top + len(rows)) * lineHeight
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" font-family="sans-serif" font-size="11">`+
		`<rect width="100%%" height="100%%" fill="white"/>`+"\n", place(math.Inf(1))+30, bottom)
	text(10, 1, "start", "black", fmt.Sprintf("How many times faster %s is, on %s, than:", first.name, first.device))
	for octave := -octavesLeft; octave <= octavesRight; octave++ {
		ratio, colour := math.Exp2(float64(octave)), "#ddd"
		if octave == 0 {
			colour = "black"
		}
		text(place(ratio), top-1, "middle", "black", fmt.Sprintf("%g×", ratio))
		fmt.Fprintf(&svg, `<path d="M%.0f %dV%d" stroke="%s"/>`+"\n", place(ratio), top*lineHeight-8, bottom, colour)
	}
	for line, name := range rows {
		text(labelWidth-10, top+line, "end", "black", name)
	}
	for i, peer := range peers {
		colour := peerColours[i%len(peerColours)]
		text(10, 2+i, "start", colour, fmt.Sprintf("● %s: %s", peer.name, peer.device))
		for line, name := range rows {
			for _, ratio := range ratios(peer, first, name) {
				fmt.Fprintf(&svg, `<path d="M%.0f %dH%.1f" stroke="%s" opacity="0.3"/><circle cx="%[3]g" cy="%[2]d" r="3.5" fill="%[4]s"/>`+"\n",
					place(1), (top+line)*lineHeight, place(ratio), colour)
			}
		}
	}
	return os.WriteFile(path, []byte(svg.String()+"</svg>\n"), 0o666)
}
