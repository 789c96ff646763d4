// What compilers seldom write: labels without a type, data between instructions, and runs of zeros.
        s_nop 0
start:  s_branch twice
        .long 0xffffffff
twice:
named:  s_cbranch_execz start
        s_branch 100
        .long 0, 0
        s_call_b64 s[0:1], start
        .long 0
        .type function, @function
function:
        s_branch function
        s_call_b64 s[0:1], 2
        .byte 1, 2
