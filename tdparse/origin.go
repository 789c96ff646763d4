package tdparse

import "github.com/tdgen/tdgen/tdparse/internal/ir"

// An Origin is the let or the declaration that gave a field its value. It is a small
// handle, and two of one load are == if they are one let applied to one record.
type Origin struct {
	rs *Records
	at ir.History
}

// Origins returns the origin of each field, in the order of Fields.
func (r *Record) Origins() []Origin {
	if r == nil {
		return nil
	}
	origins, missing := make([]Origin, len(r.r.Values)), len(r.r.Values)
	for at, event := range r.rs.store.Events(r.r.History) {
		if i := r.r.Find(event.Field); i >= 0 && origins[i].at == 0 {
			origins[i] = Origin{r.rs, at}
			if missing--; missing == 0 {
				break
			}
		}
	}
	return origins
}

func (o Origin) event() *ir.Event { return o.rs.store.Event(o.at) }

// Pos returns where the let or declaration names the field.
func (o Origin) Pos() Pos { return position(o.rs.files, o.event().Pos) }

// IsLet reports whether it is a let, and not a declaration.
func (o Origin) IsLet() bool { return o.event().Kind != ir.Declared }

// IsPartial reports whether it is a let that kept some of the earlier value: one
// of some bits, or one that appends or prepends.
func (o Origin) IsPartial() bool { return o.event().Kind == ir.SetPartly }

// Class returns the class that the value was inherited from, which holds the let or
// declaration or is within the let. It is nil if the value was given to a def.
func (o Origin) Class() *Record {
	if class := o.rs.store.Owner(o.event()); class != nil {
		return o.rs.wrap(class)
	}
	return nil
}
