package vet

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// Since returns what the report has and an older one lacks, wherever the lines have moved.
func (r *Report) Since(old *Report) *Report {
	known, skipped := map[string]bool{}, map[string]bool{}
	for _, f := range old.Findings {
		for _, key := range f.keys {
			known[string(f.Check)+key] = true
		}
	}
	for _, d := range old.Skipped {
		skipped[d.Message] = true
	}
	oldLets := r.matchLets(old)
	news := &Report{Findings: []Finding{}, input: r.input}
	for i, f := range r.Findings {
		isNew := slices.ContainsFunc(f.keys, func(key string) bool { return !known[string(f.Check)+key] })
		if f.Check == RepeatedLet && !oldLets[i] || isNew {
			news.Findings = append(news.Findings, f)
		}
	}
	news.Skipped = slices.DeleteFunc(slices.Clone(r.Skipped), func(d *tdparse.Diagnostic) bool { return skipped[d.Message] })
	return news
}

// matchLets returns the indexes of the repeated lets that an older report has too. They name no
// record, so each old one stands for one with its text, and by choice with the same lines around it.
func (r *Report) matchLets(old *Report) map[int]bool {
	matched, used := map[int]bool{}, map[int]bool{}
	for _, reach := range []int{8, 2, 0} {
		spare := map[string][]int{}
		for i, text := range old.letTexts(reach) {
			if text != "" && !used[i] {
				spare[text] = append(spare[text], i)
			}
		}
		for i, text := range r.letTexts(reach) {
			if !matched[i] && len(spare[text]) > 0 {
				matched[i], used[spare[text][0]], spare[text] = true, true, spare[text][1:]
			}
		}
	}
	return matched
}

// letTexts returns, for each finding that is a repeated let, its message and the words of the lines within reach.
func (r *Report) letTexts(reach int) []string {
	texts, files := make([]string, len(r.Findings)), map[string][]string{}
	for i, f := range r.Findings {
		if f.Check != RepeatedLet {
			continue
		}
		if files[f.File] == nil {
			files[f.File] = strings.Split(r.input.Text(f.File), "\n")
		}
		lines := files[f.File]
		to := min(f.Line+reach, len(lines))
		near := lines[max(min(f.Line-1-reach, to), 0):to]
		texts[i] = f.Message + strings.Join(strings.Fields(strings.Join(near, " ")), "")
	}
	return texts
}
