package animation

import (
	"cmp"
	"slices"
)

// transparent is the one index of a palette that is no colour.
const transparent = 255

// colour is red, green and blue.
type colour [3]byte

// bin gathers the colours that differ only in the last two bits of each part.
type bin struct {
	// colour is that of most of its pixels, if one is, and lead is by how many: a flat background stays exact.
	colour colour
	index  byte
	lead   int32
	pixels int32
}

// histogram counts a picture's colours, and then maps them to a palette.
type histogram struct {
	bins *[1 << 18]bin
	used []*bin
}

func newHistogram() *histogram { return &histogram{bins: new([1 << 18]bin)} }

func (h *histogram) binOf(c colour) *bin {
	return &h.bins[int(c[0]>>2)<<12|int(c[1]>>2)<<6|int(c[2]>>2)]
}

func (h *histogram) count(c colour) {
	b := h.binOf(c)
	if b.pixels++; b.pixels == 1 {
		h.used = append(h.used, b)
	}
	if b.lead == 0 {
		b.colour = c
	}
	if b.colour == c {
		b.lead++
	} else {
		b.lead--
	}
}

func (h *histogram) index(c colour) byte { return h.binOf(c).index }

// box is some bins that share a place in the palette.
type box struct {
	bins []*bin
	// colour is that of the fullest. cost is the squared error of taking it for all.
	colour colour
	cost   int64
	// axis is the part of a colour that has most of that error, and middle the middle of its range.
	axis, middle int
}

func boxOf(bins []*bin) box {
	b := box{bins: bins, colour: slices.MaxFunc(bins, func(a, b *bin) int { return cmp.Compare(a.pixels, b.pixels) }).colour}
	worst := int64(0)
	for axis, own := range b.colour {
		cost, low, high := int64(0), own, own
		for _, each := range bins {
			part := each.colour[axis]
			off := int64(part) - int64(own)
			cost, low, high = cost+off*off*int64(each.pixels), min(low, part), max(high, part)
		}
		if b.cost += cost; cost > worst {
			worst, b.axis, b.middle = cost, axis, (int(low)+int(high))/2
		}
	}
	return b
}

func (b box) split() (low, high box) {
	n := 0
	for i, each := range b.bins {
		if int(each.colour[b.axis]) <= b.middle {
			b.bins[n], b.bins[i] = each, b.bins[n]
			n++
		}
	}
	return boxOf(b.bins[:n]), boxOf(b.bins[n:])
}

// reduce makes the palette, by halving the box that costs most for as long as there is room. Some colour must have been counted.
func (h *histogram) reduce() (palette [256]colour) {
	boxes := []box{boxOf(h.used)}
	for len(boxes) < transparent {
		worst := 0
		for i, b := range boxes {
			if b.cost > boxes[worst].cost {
				worst = i
			}
		}
		if boxes[worst].cost == 0 {
			break
		}
		low, high := boxes[worst].split()
		boxes[worst] = low
		boxes = append(boxes, high)
	}
	for i, b := range boxes {
		palette[i] = b.colour
		for _, each := range b.bins {
			each.index = byte(i)
		}
	}
	return palette
}
