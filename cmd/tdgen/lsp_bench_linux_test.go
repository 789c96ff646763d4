package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/testkit/editor"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// An editing session has one file open in one server.
type editing struct {
	*editor.Buffer
	b       *testing.B
	process *os.Process
	saved   string
	edits   int
}

func edit(b *testing.B, file, server string, args ...string) *editing {
	cmd := exec.CommandContext(b.Context(), server, args...)
	toServer, _ := cmd.StdinPipe() // these fail only once the command has started
	fromServer, _ := cmd.StdoutPipe()
	text, err := os.ReadFile(file)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = cmd.Wait() }) // it has been killed
	e := editor.Connect(b, fromServer, toServer)
	e.Initialize()
	s := &editing{Buffer: e.Open(file, string(text)), b: b, process: cmd.Process, saved: string(text)}
	e.Diagnostics(file)
	return s
}

// mistype returns how long it takes to hear of a mistake on the file's last line, which is the slowest place.
func (s *editing) mistype() time.Duration {
	s.edits++
	start, name := time.Now(), fmt.Sprint("NoSuchClass", s.edits)
	for s.Set(s.saved + "def Typo : " + name + ";\n"); !strings.Contains(s.Await("")[0].Message, name); {
	}
	return time.Since(start)
}

// megabytes returns the server's resident memory: VmRSS now, or VmHWM at its peak.
func (s *editing) megabytes(figure string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Pid))
	if err != nil {
		s.b.Fatal(err)
	}
	kilobytes, _ := strconv.ParseFloat(string(regexp.MustCompile(figure + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kilobytes / 1024
}

func BenchmarkLanguageServer(b *testing.B) {
	llvm := testenv.Shared(b, "llvm-22/llvm")
	dir := filepath.Join(llvm, "lib", "Target", "AMDGPU")
	root := filepath.Join(dir, "AMDGPU.td")
	m := testenv.NewModule(b)
	m.Go("build", "-o", "tdgen", commandPath)
	tdgen := filepath.Join(m.Dir, "tdgen")

	b.Run("error", func(b *testing.B) {
		database := filepath.Join(b.TempDir(), "tablegen_compile_commands.yml")
		entry := fmt.Sprintf("--- !FileInfo:\n  filepath: %q\n  includes: \"%s;%s/include\"\n", root, dir, llvm)
		if err := os.WriteFile(database, []byte(entry), 0o666); err != nil {
			b.Fatal(err)
		}
		peer := edit(b, root, testenv.Tool(b, "tblgen-lsp-server"), "--tablegen-compilation-database="+database)
		ours := edit(b, root, tdgen, "lsp")
		var ourTime, peerTime time.Duration
		for b.Loop() {
			peerTime += peer.mistype()
			ourTime += ours.mistype()
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(ourTime.Seconds()/float64(b.N), "tdgen-s")
		b.ReportMetric(peerTime.Seconds()/float64(b.N), "peer-s")
		b.ReportMetric(float64(peerTime)/float64(ourTime), "times-sooner")
		b.ReportMetric(ours.megabytes("VmHWM"), "tdgen-MB")
		b.ReportMetric(peer.megabytes("VmHWM"), "peer-MB")
		b.ReportMetric(ours.megabytes("VmHWM")/peer.megabytes("VmHWM"), "memory-ratio")
	})

	file := filepath.Join(dir, "VOP3Instructions.td")
	b.Run("navigation", func(b *testing.B) {
		s := edit(b, file, tdgen, "lsp")
		s.Ask("hover", "add, |V_ADD3_U32_e64", nil)
		s.mistype()
		for _, c := range []struct {
			name string
			ask  func()
		}{
			{"definition", func() { s.Ask("definition", "add, |V_ADD3_U32_e64", nil) }},
			{"references", func() { s.Ask("references", "let |SubtargetPredicate", nil) }},
			{"references-i32", func() { s.Ask("references", "(|i32 ", nil) }},
			{"hover", func() { s.Ask("hover", "add, |V_ADD3_U32_e64", nil) }},
			{"completion", func() { s.Ask("completion", "add, V_AD|D3_U32_e64", nil) }},
			{"outline", func() { s.Call("textDocument/documentSymbol", s.Params(), nil) }},
			{"search", func() { s.Call("workspace/symbol", editor.Object{"query": "add3u32"}, nil) }},
		} {
			b.Run(c.name, func(b *testing.B) {
				for b.Loop() {
					c.ask()
				}
			})
		}
	})

	// Every tenth edit is loaded and checked to the end. The others come as fast as typing.
	b.Run("memory", func(b *testing.B) {
		s := edit(b, file, tdgen, "lsp")
		for b.Loop() {
			for i := 1; i <= 200; i++ {
				s.Set(fmt.Sprintf("%sdef Edit%d;\n", s.saved, i))
				if time.Sleep(100 * time.Millisecond); i%10 == 0 {
					s.Diagnostics(file)
					s.Ask("hover", "add, |V_ADD3_U32_e64", nil)
				}
				if i == 50 || i == 200 {
					b.ReportMetric(s.megabytes("VmHWM"), fmt.Sprintf("peak-MB-after-%d", i))
				}
			}
		}
	})
}
