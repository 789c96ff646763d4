package show

import (
	"fmt"

	"github.com/tdgen/tdgen/tdparse"
)

// An Origin is the let or the declaration that gave a field its value.
type Origin struct {
	By       string `json:"by"`              // "let", "partial let" or "declaration"
	Class    string `json:"class,omitempty"` // that the value is inherited from
	Location string `json:"location"`
}

// OriginOf describes an origin.
func OriginOf(o tdparse.Origin) *Origin {
	by := "declaration"
	if o.IsPartial() {
		by = "partial let"
	} else if o.IsLet() {
		by = "let"
	}
	return &Origin{by, o.Class().Name(), place(o.Pos())}
}

// String returns such as "let in class Base at Base.td:7".
func (o *Origin) String() string {
	by := o.By
	if by == "declaration" {
		by = "declared"
	}
	if o.Class == "" {
		return fmt.Sprintf("%s at %s", by, o.Location)
	}
	return fmt.Sprintf("%s in class %s at %s", by, o.Class, o.Location)
}
