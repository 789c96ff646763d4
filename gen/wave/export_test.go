package wave

import "github.com/tdgen/tdgen/gen/internal/machine/micro"

// RunKernel runs a kernel on v[0:1], v[2:3], v[4:5] and VCC, into v[6:7] and
// VCC, so that operations with no built-in encoding can be tested.
func (w *Wave) RunKernel(kernel func(*Frame)) {
	r := w.runner
	w.copyTo(r.Lone)
	r.floats, r.floatsMode = floatsOf(&r.Env), r.Specials[micro.Mode]
	x := Frame{Floats: &r.floats, Exec: w.Exec, In: w.VCC, runner: r, Dst: Pair{&w.V[6], &w.V[7]}, Half: Half{&w.V[6]}}
	for i := range x.Src {
		x.Src[i] = Pair{&w.V[2*i], &w.V[2*i+1]}
	}
	kernel(&x)
	w.VCC = x.Out
}
