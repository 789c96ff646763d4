package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// An escaper keeps what users' files hold from controlling the terminal.
type escaper struct{ screen io.Writer }

func (e escaper) Write(text []byte) (int, error) {
	if _, err := io.WriteString(e.screen, spell.PrintableLines(string(text))); err != nil {
		return 0, err
	}
	return len(text), nil
}

// screenOf returns what is behind a writer that records or escapes.
func screenOf(w io.Writer) io.Writer {
	switch w := w.(type) {
	case *transcript:
		return screenOf(w.screen)
	case escaper:
		return w.screen
	}
	return w
}

func isTerminal(w io.Writer) bool {
	f, ok := screenOf(w).(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColour(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }

// A progress line shows on a terminal how long some work has been running.
type progress struct {
	w      io.Writer
	screen io.Writer // w without any transcript, for what a later run should not repeat
	mu     sync.Mutex
	width  int // of the line on the screen
	timer  *time.Timer
}

// startProgress stays silent for work that ends within a moment.
func startProgress(w io.Writer, work string) *progress {
	p := &progress{w: w, screen: screenOf(w)}
	if !isTerminal(p.screen) {
		return p
	}
	start := time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(500*time.Millisecond, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.timer != nil {
			p.width, _ = fmt.Fprintf(p.screen, "\rtdgen: %s... %.1fs", work, time.Since(start).Seconds())
			p.timer.Reset(100 * time.Millisecond)
		}
	})
	return p
}

// println prints a line without mixing it with the progress line.
func (p *progress) println(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	fmt.Fprintln(p.w, strings.TrimSuffix(line, "\n"))
}

// step says that a slow step has begun, on a terminal or not.
func (p *progress) step(what string) { p.println("tdgen: " + what) }

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = nil
	p.erase()
}

func (p *progress) erase() {
	if p.width > 0 {
		fmt.Fprintf(p.screen, "\r%*s\r", p.width, "")
		p.width = 0
	}
}
