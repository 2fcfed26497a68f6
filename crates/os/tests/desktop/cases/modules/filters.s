; Filters that note how they were called, for filters.calls. They lie in the RMA, since any task may be paged in.

; Adds R12 and R0 to the log. If the filter's R12 has an answer in its upper half, that less 2 goes in R0.
filter  STMFD   r13!, {r1-r3, r14}
        LDR     r1, count
        CMP     r1, #16
        ADR     r2, log
        ADD     r2, r2, r1, LSL #3
        AND     r3, r12, #&FF
        STRLO   r3, [r2]
        STRLO   r0, [r2, #4]
        ADDLO   r1, r1, #1
        STR     r1, count
        MOVS    r3, r12, LSR #16
        SUBNE   r0, r3, #2
        LDMFD   r13!, {r1-r3, pc}^

; Changes the key in a Key_Pressed block to R12.
rekey   STR     r12, [r1, #24]
        MOVS    pc, r14

; Clears the bits of R12 in the poll's mask.
unmask  BIC     r0, r0, r12
        MOVS    pc, r14

; Notes the task that it is told of.
whose   STR     r2, task
        MOVS    pc, r14

task    DCD     0
count   DCD     0
log     %       128
name    DCB     "Spy", 0
