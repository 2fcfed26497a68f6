; A main file with an include, macros, repeats and three sections.
.equ COUNT, 3
.include "src/lib/macros.s"
.text
.global Start
Start:
    mov r0, #0
    twice r0
    nothing
    outer r1
    .rept COUNT
    add r0, r0, #1
    bump r2
    .endr
.if 0
    mov r9, r9
.endif
    bl Helper
    ldr r1, counter_p
    str r0, [r1]
.1: b .1
counter_p:
    .long counter
.include "src/lib/more.s"

.data
message:
    .byte "Hello there, world", 0
    .align 2
table:
    .short 1, 2
.bss
buffer:
    .skip 64
counter:
    .skip 4
