package main

import "testing"

func TestOpcodesExample(t *testing.T) {
	want := "Push [3]\nPush [3 4]\nAdd  [7]\nPush [7 6]\nMul  [42]\n"
	if got := example(t, "opcodes").Go("run", "."); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
