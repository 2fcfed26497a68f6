; A module that gives FileCore a disc to make a filing system of, `Slab:`. The disc is 64K of memory at Disc.
; It runs unchanged on the built-in system and on Acorn's.

Disc            EQU     &40000
DiscSize        EQU     &10000
Overflow        EQU     1 << 28

base    DCD     0, start - base, 0, 0, title - base, title - base, 0
        DCD     &C5A40, swi - base, 0, 0
title   DCB     "Slab", 0
        ALIGN
descriptor
        DCD     &73000000, title - base, title - base, disc_op - base, misc_op - base

start   STMFD   sp!, {lr}
        ADR     r0, descriptor
        ADR     r1, base
        MOV     r2, r12
        MOV     r3, #1
        MOV     r4, #0
        MOV     r5, #0
        MOV     r6, #0
        SWI     XFileCore_Create
        STRVC   r0, instance
        LDMFD   sp!, {pc}
instance DCD    0

; Its SWIs are DiscOp, Drives and FreeSpace.
swi     STMFD   sp!, {r8, lr}
        LDR     r8, instance
        CMP     r11, #1
        BLO     swi_disc_op
        BEQ     swi_drives
        SWI     XFileCore_FreeSpace
        LDMFD   sp!, {r8, pc}
swi_disc_op
        SWI     XFileCore_DiscOp
        LDMFD   sp!, {r8, pc}
swi_drives
        SWI     XFileCore_Drives
        LDMFD   sp!, {r8, pc}

disc_op STMFD   sp!, {r5-r8, lr}
        AND     r5, r1, #15
        CMP     r5, #2
        BHI     done
next_byte
        TEQ     r4, #0
        BEQ     done
        CMP     r2, #DiscSize
        BHS     past_the_end
        TST     r1, #&20
        MOVEQ   r6, r3
        ADDEQ   r3, r3, #1
        BEQ     move_byte
        LDMIA   r3, {r6, r7}
        SUBS    r8, r7, #1
        ADD     r7, r6, #1
        STMIA   r3, {r7, r8}
        ADDEQ   r3, r3, #8
move_byte
        ADD     r7, r2, #Disc
        TEQ     r5, #1
        LDREQB  r8, [r7]
        STREQB  r8, [r6]
        TEQ     r5, #2
        LDREQB  r8, [r6]
        STREQB  r8, [r7]
        ADD     r2, r2, #1
        SUB     r4, r4, #1
        B       next_byte
done    MOV     r0, #0
        LDMFD   sp!, {r5-r8, lr}
        BICS    pc, lr, #Overflow
past_the_end
        MOV     r0, r2, LSR #8
        ORR     r0, r0, #&96000000
        LDMFD   sp!, {r5-r8, lr}
        ORRS    pc, lr, #Overflow

misc_op TEQ     r0, #1
        MOVEQ   r3, #&C1
        TEQ     r0, #4
        MVNEQ   r5, #0
        ADREQ   r6, title
        TEQ     r0, #0
        BICNES  pc, lr, #Overflow
        STMFD   sp!, {r1-r4, lr}
        MOV     r0, #Disc
        LDR     r1, [r0, #4]
        STR     r1, [r5]
        LDR     r1, [r0, #20]
        STR     r1, [r5, #16]
        MOV     r1, #1
        BL      disc_op
        LDMFD   sp!, {r1-r4, pc}
