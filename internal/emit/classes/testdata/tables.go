package main

import (
	"fmt"
	"slices"

	regs "user/p0"
)

func main() {
	for row := range regs.AllRegs() {
		fmt.Println(*row)
	}
	fmt.Println(slices.Collect(regs.AllModeEnum()), int(regs.ModeEnumUser), regs.NumbersClock, int(regs.NumbersSecret), regs.Numbers(1))
	fmt.Println(len(regs.RegsByNumber(0xc01)), len(regs.RegsByNumber(7)))
	fmt.Println(regs.RegsByNumberByNumberType(0x300, regs.ModeEnumUser))
	fmt.Println(regs.RegByName("STATUS"))
	fmt.Println(regs.RegByName("stat"))
	fmt.Println(regs.RegByAccess(true, regs.ModeEnumUser))
	fmt.Println(regs.RegByAccess(false, regs.ModeEnumUser))
}
