package spell

import "fmt"

// Count returns "1 thing" or "2 things".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
