package verify

import (
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
)

// choices are the parts of a pattern that an instruction holds in its own bits,
// such as modifiers. A problem has one value for each.
type choices struct {
	all   []choice
	picks []int // an index in each one's values; missing ones are 0

	good [][]uint64 // see search; what met the conditions with one choice is a good start for the next
}

type choice struct {
	name    string
	values  []uint64
	partial bool // it can have other values too
}

// errNewChoice says that a problem must be stated again, with one more of its inputs as a constant.
var errNewChoice = errors.New("an input must be constant")

func (c *choices) value(name string) (uint64, bool) {
	at := slices.IndexFunc(c.all, func(ch choice) bool { return ch.name == name })
	switch {
	case at < 0:
		return 0, false
	case at >= len(c.picks):
		return c.all[at].values[0], true
	}
	return c.all[at].values[c.picks[at]], true
}

func (c *choices) has(name string) bool {
	_, has := c.value(name)
	return has
}

// add adds a choice, unless there is one of its name.
func (c *choices) add(ch choice) {
	if !c.has(ch.name) {
		c.all = append(c.all, ch)
	}
}

func (c *choices) areComplete() bool {
	return !slices.ContainsFunc(c.all, func(ch choice) bool { return ch.partial })
}

// count returns the number of combinations, or else a number that is too large for any use.
func (c *choices) count() int {
	n := 1
	for _, ch := range c.all {
		n = min(n*len(ch.values), 1<<20)
	}
	return n
}

// nth returns a combination by its number.
func (c *choices) nth(n int) []int {
	picks := make([]int, len(c.all))
	for i, ch := range c.all {
		picks[i], n = n%len(ch.values), n/len(ch.values)
	}
	return picks
}

// How many combinations are tested, of a pattern with one variant.
const (
	allCombinations    = 16
	randomCombinations = 6
)

// sample returns the combinations to test, apart from the first. They are all if
// there are few. Otherwise they are each value of each choice alone, and some at random.
func (c *choices) sample(variants int, thorough bool) (sample [][]int) {
	count := c.count()
	if count == 1 {
		return nil
	}
	if thorough && count*variants <= allCombinations {
		for n := 1; n < count; n++ {
			sample = append(sample, c.nth(n))
		}
		return sample
	}
	random := 1
	if thorough && variants <= 4 {
		for i, ch := range c.all {
			for pick := 1; pick < len(ch.values); pick++ {
				picks := make([]int, len(c.all))
				picks[i] = pick
				sample = append(sample, picks)
			}
		}
		random = randomCombinations
	} else if thorough {
		random = randomCombinations / 2
	}
	r := rand.New(rand.NewPCG(uint64(count), 0))
	for range random {
		sample = append(sample, c.nth(1+r.IntN(count-1)))
	}
	return sample
}

// others yields the sample, and then the remaining combinations for as long as more says so.
func (c *choices) others(sample [][]int, more func() bool) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		for i, picks := range sample {
			if !yield(i, picks) {
				return
			}
		}
		for n, count := 1, c.count(); n < count && more(); n++ {
			picks := c.nth(n)
			if !slices.ContainsFunc(sample, func(tried []int) bool { return slices.Equal(tried, picks) }) && !yield(len(sample)+n, picks) {
				return
			}
		}
	}
}
