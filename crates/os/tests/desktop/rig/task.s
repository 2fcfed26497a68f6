; A task of the Wimp's conformance rig: makes whatever call it finds in its mailbox, and leaves the results there.
; It runs unchanged on the built-in system and on Acorn's.

        ADRL    sp, stack_top
ready   ADR     r10, registers
        LDMIA   r10, {r0-r9}
        TEQP    pc, #0
call    SWI     XOS_WriteI
        ADR     r10, registers
        STMIA   r10, {r0-r9}
        MOV     r0, pc
        STR     r0, flags
        B       ready

signature       DCB     "Rig!"          ; other applications run at these addresses too
identity        DCD     -1              ; which task this is, once the rig has said
registers       SPACE   40
flags           DCD     0

; This part is copied to the RMA, where every task and the interrupts can reach it.
; The ticker tells the rig where the mouse is, even while a task is in the middle of a call.
ticker  STMFD   sp!, {r0-r2, lr}
        MOV     r2, pc
        TEQP    pc, #&08000003
        MOV     r0, r0
        STMFD   sp!, {lr}
        MOV     r0, #21
        ADR     r1, mouse - 1
        SWI     XOS_Word
        LDMFD   sp!, {lr}
        TEQP    r2, #0
        MOV     r0, r0
        LDMFD   sp!, {r0-r2, pc}
        DCB     0, 0, 0, 4
mouse           DCD     0
poll_words      SPACE   16
shared_end

        SPACE   1024
stack_top
