; A client of the C library, which calls it and is called by it from deeper than one chunk of stack holds.
Kind    EQU     0
        GET     ../../../../../os/tests/os/clib/client/client.s

        Enter   cases
Loop    MOV     r0, #40
Descends BL     descend
Looped  B       Loop

        Enter   descend
        SUB     sp, sp, #200
        SUBS    r0, r0, #1
Deeper  BLNE    descend
Unwinds TEQ     r0, #0
        BNE     Done
        ADR     r0, format
        MOV     r1, #42
Prints  BL      printf
Printed ADR     r0, pair
        MOV     r1, #2
        MOV     r2, #4
        ADR     r3, compare
Sorts   BL      qsort
Sorted  MVFD    f0, #1
        ADFD    f0, f0, f0
Added   NOP
Done    Leave   1

compare LDR     r0, [r0]
        LDR     r1, [r1]
        SUB     r0, r0, r1
        MOVS    pc, lr

pair    DCD     2, 1
format  DCB     "%d of them", 10, 0
        ALIGN
        Finish
