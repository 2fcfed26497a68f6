; A drag's three routines. Each adds to the list that R12 points at: a word for its length, and then for each call
; the routine's number, the processor's mode, and R0 to R7.

draw    MOV     r8, #1
        B       note
remove  MOV     r8, #2
        B       note
move    MOV     r8, #3
note    LDR     r9, [r12]
        CMP     r9, #20
        MOVHSS  pc, lr
        ADD     r10, r9, #1
        STR     r10, [r12]
        ADD     r9, r9, r9, LSL #2
        ADD     r9, r12, r9, LSL #3
        MOV     r10, pc
        AND     r10, r10, #3
        STMIB   r9!, {r8, r10}
        STMIB   r9, {r0-r7}
        MOVS    pc, lr
