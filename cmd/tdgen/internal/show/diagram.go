package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/model"
)

// diagram draws fields as a row of boxes for each word, with its top bit on the left.
func diagram(fields []model.BitField) []string {
	var lines []string
	for len(fields) > 0 {
		count := 1 + slices.IndexFunc(fields, func(f model.BitField) bool { return f.High%32 == 31 })
		if count == 0 {
			count = len(fields)
		}
		lines, fields = append(lines, drawWord(fields[:count])...), fields[count:]
	}
	return lines
}

func drawWord(fields []model.BitField) []string {
	numbers, rule, labels := " ", "+", "|"
	for _, f := range slices.Backward(fields) {
		label := cmp.Or(strings.TrimSpace(f.Name+" "+f.Value), "-")
		high, low := fmt.Sprint(f.High), fmt.Sprint(f.Low)
		if f.High == f.Low {
			low = ""
		}
		width := max(len(label)+2, len(high)+len(low)+1, 2*(f.High-f.Low)+1)
		numbers += fmt.Sprintf("%s%*s ", high, width-len(high), low)
		rule += strings.Repeat("-", width) + "+"
		labels += fmt.Sprintf("%*s%*s|", (width+len(label))/2, label, (width-len(label)+1)/2, "")
	}
	return []string{strings.TrimRight(numbers, " "), rule, labels, rule}
}
