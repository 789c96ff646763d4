package tdparse_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/tdparse"
)

func ExampleRecord_Unmarshal() {
	records, err := tdparse.Load(context.Background(), "isa.td", tdparse.Options{ReadFile: isa.ReadFile})
	if err != nil {
		log.Fatal(err)
	}
	var inst struct {
		Name string `td:"NAME"`
		Text string `td:"Asm"`
		Dst  *uint8
	}
	if err := records.Def("INC").Unmarshal(&inst); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", inst)
	// Output: {Name:INC Text:inc $dst Dst:<nil>}
}

const nodes = `class Node {
  bit Flag = 1; bits<9> Nine = 300; int Minus = -2; string Text = "a"; code Code = [{b}];
  bits<65> Wide = {1, 0xffffffffffffffff{63-0}}; bits<2> Part = {1, ?}; int Unset;
  list<list<int>> Rows = [[1], [2, 3]]; list<Node> Kids = []; Node Next; dag Tree = ?;
}
def Leaf : Node;
def Loop : Node { let Next = !cast<Node>("Loop"); let Kids = [Leaf, Leaf]; let Tree = (Leaf 1); }
def Knot : Node { let Kids = [!cast<Node>("Knot")]; }
`

func TestUnmarshal(t *testing.T) {
	type texts struct{ Text, Code string }
	type node struct {
		texts
		Name    string `td:"NAME"`
		FLAG    bool
		Nine    uint16
		Signed  int8 `td:"Minus"`
		Part    []tdparse.BitValue
		Unset   *int
		Kept    int `td:"Unset,optional"`
		Absent  int `td:",optional"`
		Ignored int `td:"-"`
		Rows    [][]int
		Kids    []*node
		Next    *node
		Wide    *big.Int
		Def     *tdparse.Record `td:"Next"`
		Tree    tdparse.Value
	}
	loop := mustLoad(t, nodes).Def("Loop")
	got := node{Kept: 5, Absent: 6, Ignored: 7}
	if err := loop.Unmarshal(&got); err != nil {
		t.Fatal(err)
	}
	plain := fmt.Sprint(got.Name, " ", got.texts, got.FLAG, got.Nine, got.Signed, got.Unset, got.Kept, got.Absent, got.Ignored, got.Rows, got.Wide, got.Tree)
	if want := "Loop {a b} true 300 -2 <nil> 5 6 7 [[1] [2 3]] 36893488147419103231 (Leaf 1)"; plain != want {
		t.Errorf("got %s, want %s", plain, want)
	}
	if diff := cmp.Diff([]tdparse.BitValue{{Kind: tdparse.Unknown}, {Kind: tdparse.One}}, got.Part); diff != "" {
		t.Error(diff)
	}
	if got.Next != &got || got.Def != loop || got.Kids[0] != got.Kids[1] || got.Kids[0].Name != "Leaf" || got.Kids[0].Next != nil {
		t.Errorf("wrong references in %+v", got)
	}
}

func TestUnmarshalErrors(t *testing.T) {
	type tree struct{ Kids []tree }
	records := mustLoad(t, nodes)
	for _, c := range []struct {
		def  string
		into any
		want string
	}{
		{"Leaf", new(struct{ Txet string }), "main.td:6:5: error: 'Leaf' has no field 'Txet'; did you mean 'Text'?"},
		{"Leaf", new(struct{ Text int }), `main.td:6:5: error: 'Text' of 'Leaf' is "a", which a Go int cannot hold`},
		{"Leaf", new(struct{ Nine uint8 }), "a Go uint8 cannot hold"},
		{"Leaf", new(struct{ Minus uint64 }), "a Go uint64 cannot hold"},
		{"Leaf", new(struct{ Minus bool }), "a Go bool cannot hold"},
		{"Leaf", new(struct{ Wide uint64 }), "a Go uint64 cannot hold"},
		{"Leaf", new(struct{ Part int }), "has unknown bits"},
		{"Leaf", new(struct{ Unset int }), "'Unset' of 'Leaf' is unset"},
		{"Leaf", new(struct{ Rows [][]string }), "'Rows[0][0]' of 'Leaf' is 1"},
		{"Loop", new(struct{ Kids []struct{ Unset int } }), "main.td:6:5: error: 'Unset' of 'Leaf'"},
		{"Loop", new(struct{ Next string }), "a Go string cannot hold"},
		{"Knot", new(tree), "closes a cycle"},
		{"Leaf", struct{}{}, "needs a non-nil pointer"},
		{"Leaf", nil, "needs a non-nil pointer"},
		{"None", new(tree), "nil record"},
	} {
		if err := records.Def(c.def).Unmarshal(c.into); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s into %T: got %v, want %s", c.def, c.into, err, c.want)
		}
	}
}
