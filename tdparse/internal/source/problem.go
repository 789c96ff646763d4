package source

import "fmt"

// Severity ranks a Problem.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
	Note
)

// Problem is a message about a place in the input.
type Problem struct {
	Pos      Pos
	Severity Severity
	Code     string
	Message  string
	Related  []Related
	Fatal    bool // the load cannot go on after it
}

// Related is another place that explains a Problem.
type Related struct {
	Pos     Pos
	Message string
}

// Errorf returns a Problem of severity Error.
func Errorf(pos Pos, format string, args ...any) *Problem {
	return &Problem{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a Problem of severity Warning.
func Warningf(pos Pos, code, format string, args ...any) *Problem {
	return &Problem{Pos: pos, Severity: Warning, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Relate adds a related place.
func (p *Problem) Relate(pos Pos, message string) {
	p.Related = append(p.Related, Related{pos, message})
}

// With is Relate for a chain of calls.
func (p *Problem) With(pos Pos, message string) *Problem {
	p.Relate(pos, message)
	return p
}

func (p *Problem) Error() string { return p.Message }

type abort struct{ err error }

// Abort unwinds to the nearest Catch. An error ends its statement, and the
// recursive phases would otherwise test for one after every call.
func Abort(err error) { panic(abort{err}) }

// Catch runs f and returns the error, if any, that it passed to Abort.
func Catch(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	f()
	return nil
}
