package matrix

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An axis is one of the coordinates of a product, D[b,i,j] += A[b,i,k] × B[b,k,j].
type axis int

const (
	block axis = iota
	row
	column
	depth

	axisNames = "bijk"
)

// A point has a coordinate on each axis.
type point [len(axisNames)]int

// A coordinateBit is a bit of one coordinate, such as k[2].
type coordinateBit struct {
	axis axis
	n    int
}

// A layout says which lane holds an element, and which of that lane's items it is.
// Both numbers are made of bits of its coordinates, here with the lowest first.
type layout struct{ lane, item []coordinateBit }

var span = regexp.MustCompile(`^([bijk])\[([0-6])(?::([0-6]))?\]$`)

// parseLayout reads a text such as "lane k[3:2] i[3:0], item k[1:0]".
func parseLayout(text string) (l layout, err error) {
	lane, item, _ := strings.Cut(text, ",")
	if l.lane, err = parseNumber("lane", lane); err == nil && item != "" {
		l.item, err = parseNumber("item", item)
	}
	return l, err
}

func parseNumber(name, text string) (bits []coordinateBit, err error) {
	words := strings.Fields(text)
	if len(words) == 0 || words[0] != name {
		return nil, fmt.Errorf("the word %s is missing", name)
	}
	for _, word := range slices.Backward(words[1:]) {
		match := span.FindStringSubmatch(word)
		if match == nil || match[3] > match[2] {
			return nil, fmt.Errorf("%s is not bits of b, i, j or k, such as k[3:2]", word)
		}
		high := int(match[2][0] - '0')
		low := high
		if match[3] != "" {
			low = int(match[3][0] - '0')
		}
		for n := low; n <= high; n++ {
			bits = append(bits, coordinateBit{axis(strings.Index(axisNames, match[1])), n})
		}
	}
	return bits, nil
}

func gather(bits []coordinateBit, p point) (n int) {
	for i, bit := range bits {
		n |= (p[bit.axis] >> bit.n & 1) << i
	}
	return n
}

// used returns the bits of a coordinate that the layout depends on, as a mask.
func (l layout) used(a axis) (mask int) {
	for _, bit := range slices.Concat(l.lane, l.item) {
		if bit.axis == a {
			mask |= 1 << bit.n
		}
	}
	return mask
}

// keepsColumns reports whether each run of n columns lies in neighbouring lanes.
func (l layout) keepsColumns(n int) bool {
	for i, bit := range slices.Concat(l.lane, l.item) {
		isLowLaneBit := i < len(l.lane) && 1<<i < n
		if isLowLaneBit && bit != (coordinateBit{column, i}) || !isLowLaneBit && bit.axis == column && 1<<bit.n < n {
			return false
		}
	}
	return 1<<len(l.lane) >= n
}
