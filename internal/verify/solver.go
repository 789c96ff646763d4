package verify

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tdgen/tdgen/internal/sem/term"
)

type outcomeOfQuery uint8

const (
	undecided outcomeOfQuery = iota
	satisfied
	unsatisfiable
)

type answer struct {
	outcome outcomeOfQuery
	model   []uint64      // for each of the query's inputs
	given   time.Duration // how long z3 had
}

// A solver is z3, as a process for each caller that needs one at the time.
type solver struct {
	path    string
	answers sync.Map // by the digest of a query, as many patterns come to the same one

	mu   sync.Mutex
	idle []*session
}

type session struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (s *solver) ask(ctx context.Context, q *term.Query, limit time.Duration) (answer, error) {
	key := sha256.Sum256([]byte(q.Text))
	if known, ok := s.answers.Load(key); ok && (known.(answer).outcome != undecided || known.(answer).given >= limit/2) {
		return known.(answer), nil
	}
	if limit < time.Millisecond {
		return answer{}, nil
	}
	z3, err := s.take()
	if err != nil {
		return answer{}, fmt.Errorf("cannot run z3: %w", err)
	}
	// z3 does not always keep to its own limit.
	patience, cancel := context.WithTimeout(ctx, limit+limit/4+time.Second)
	defer cancel()
	stop := context.AfterFunc(patience, func() { _ = z3.cmd.Process.Kill() })
	a, err := z3.ask(q, limit)
	switch killed := !stop(); {
	case killed:
		z3.end()
		a, err = answer{}, ctx.Err()
	case err != nil:
		z3.end()
		err = fmt.Errorf("%s does not answer as z3 does: %w", s.path, err)
	default:
		s.mu.Lock()
		s.idle = append(s.idle, z3)
		s.mu.Unlock()
	}
	if a.given = limit; err == nil {
		s.answers.Store(key, a)
	}
	return a, err
}

func (s *solver) take() (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.idle) - 1; last >= 0 {
		z3 := s.idle[last]
		s.idle = s.idle[:last]
		return z3, nil
	}
	cmd := exec.Command(s.path, "-in", "-smt2")
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &session{cmd, in, bufio.NewReader(out)}, cmd.Start()
}

func (s *solver) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, z3 := range s.idle {
		z3.end()
	}
	s.idle = nil
}

func (z3 *session) end() {
	_ = z3.cmd.Process.Kill()
	_ = z3.cmd.Wait()
}

var modelValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#[xb][0-9a-f]+`) })

func (z3 *session) ask(q *term.Query, limit time.Duration) (answer, error) {
	reply, err := z3.exchange(fmt.Sprintf("(reset)\n(set-option :timeout %d)\n%s(check-sat)", limit.Milliseconds(), q.Text))
	switch {
	case err != nil || reply == "unknown" || reply == "timeout":
		return answer{}, err
	case reply == "unsat":
		return answer{outcome: unsatisfiable}, nil
	case reply != "sat":
		return answer{}, fmt.Errorf("it said %q", reply)
	case len(q.Names) == 0:
		return answer{outcome: satisfied}, nil
	}
	if reply, err = z3.exchange("(get-value (" + strings.Join(q.Names, " ") + "))"); err != nil {
		return answer{}, err
	}
	a := answer{outcome: satisfied}
	for _, text := range modelValue().FindAllString(reply, -1) {
		v, err := strconv.ParseUint("0"+text[1:], 0, 64)
		if err != nil {
			return answer{}, err
		}
		a.model = append(a.model, v)
	}
	if len(a.model) != len(q.Names) {
		return answer{}, fmt.Errorf("its model was %q", reply)
	}
	return a, nil
}

// exchange sends commands, and returns all that z3 says to them.
func (z3 *session) exchange(commands string) (string, error) {
	const end = "end of reply"
	// z3 may fill its pipe with errors before it has read them all.
	sent := make(chan error, 1)
	go func() {
		_, err := fmt.Fprintf(z3.in, "%s\n(echo %q)\n", commands, end)
		sent <- err
	}()
	var reply strings.Builder
	for {
		line, err := z3.out.ReadString('\n')
		if err != nil {
			return "", err
		}
		if strings.Trim(line, "\"\r\n") == end {
			return strings.TrimSpace(reply.String()), <-sent
		}
		reply.WriteString(line)
	}
}
