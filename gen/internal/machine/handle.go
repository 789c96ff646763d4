package machine

// A Handle lets the run time's other packages reach the Workgroup behind a
// public type that embeds it, without adding to that type's API.
type Handle struct{ group *Workgroup }

// Handle returns the workgroup's handle.
func (g *Workgroup) Handle() Handle { return Handle{g} }

func (h Handle) workgroup() *Workgroup { return h.group }

// Behind returns the workgroup behind a value that embeds a Handle.
func Behind(front interface{ workgroup() *Workgroup }) *Workgroup { return front.workgroup() }
