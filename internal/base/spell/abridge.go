package spell

import (
	"fmt"
	"strings"
)

// Abridge joins the first few names of a list, and counts the rest.
func Abridge(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
