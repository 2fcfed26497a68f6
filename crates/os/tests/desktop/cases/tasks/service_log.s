; A module that notes the Wimp's service calls, with R0 for those in which it means something.
; It is loaded by OS_Module 10, and stays where it is put.

header  DCD     0, 0, 0, service - header, title - header, 0, 0
title   DCB     "ServiceLog", 0
        ALIGN
count   DCD     0
log     SPACE   64

service TEQ     r1, #&53
        TEQNE   r1, #&57
        TEQNE   r1, #&5D
        MOVNES  pc, lr
        STMFD   sp!, {r0, r2, r3, lr}
        TEQ     r1, #&5D
        MOVEQ   r0, #0
        ORR     r0, r1, r0, LSL #8
        LDR     r2, count
        CMP     r2, #16
        ADRLO   r3, log
        STRLO   r0, [r3, r2, LSL #2]
        ADDLO   r2, r2, #1
        STR     r2, count
        LDMFD   sp!, {r0, r2, r3, pc}^
