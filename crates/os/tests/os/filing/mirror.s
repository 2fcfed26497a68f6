; A module with three filing systems and an image filing system, which all keep their files in ADFS::0.$.M.
; It runs unchanged on the built-in system and on Acorn's.
;
;   Mirror:   as RISC OS 3 has them, with special fields and buffers of 256 bytes
;   Old:      as RISC OS 2 had them
;   Bytes:    unbuffered, and loads and saves through streams
;   type &123 an image, if its first byte is "I"
;
; While the word at Log is not zero, each call is noted at the address that it holds.

Log             EQU     &27FFC
NameSize        EQU     256
FSRedeclare     EQU     &40
ImageType       EQU     &123
Overflow        EQU     1 << 28

base    DCD     0, start - base, finish - base, service - base, title - base, help - base, commands - base
title   DCB     "Mirror", 0
old_name DCB    "Old", 0
bytes_name DCB  "Bytes", 0
help    DCB     "Mirror", 9, 9, "1.00 (01 Jan 1992)", 0
        ALIGN
commands DCB    "Mirror", 0
        ALIGN
        DCD     select - base, 0, 0, 0
        DCB     "Reflect", 0
        ALIGN
        DCD     reflect - base, &80010000, 0, 0
        DCB     "Free", 0
        ALIGN
        DCD     reflect - base, &80010000, 0, 0
        DCD     0

mirror  DCD     title - base, title - base, open - base, get - base, put - base, args - base, close - base
        DCD     file - base, &80800070, func - base, 0
old     DCD     old_name - base, old_name - base, open - base, get - base, put - base, args - base, close - base
        DCD     file - base, &00000071, func - base, 0
bytes   DCD     bytes_name - base, bytes_name - base, open_bytes - base, get_byte - base, put_byte - base
        DCD     args - base, close - base, file - base, &00980072, func - base, 0
image   DCD     0, ImageType, open_in_image - base, get - base, put - base, args - base, close - base
        DCD     file_in_image - base, func_in_image - base

start   STMFD   sp!, {r0-r3, lr}
        MOV     r0, #12
        ADR     r1, base
        MOV     r3, r12
        MOV     r2, #mirror - base
        SWI     XOS_FSControl
        MOV     r2, #old - base
        SWIVC   XOS_FSControl
        MOV     r2, #bytes - base
        SWIVC   XOS_FSControl
        MOVVC   r0, #35
        MOV     r2, #image - base
        SWIVC   XOS_FSControl
        STRVS   r0, [sp]
        LDMFD   sp!, {r0-r3, pc}

finish  STMFD   sp!, {lr}
        MOV     r0, #16
        ADRL    r1, title
        SWI     XOS_FSControl
        MOV     r0, #16
        ADRL    r1, old_name
        SWI     XOS_FSControl
        MOV     r0, #16
        ADRL    r1, bytes_name
        SWI     XOS_FSControl
        MOV     r0, #36
        LDR     r1, image + 4
        SWI     XOS_FSControl
        LDMFD   sp!, {pc}^

service TEQ     r1, #FSRedeclare
        MOVNES  pc, lr
        B       start

select  STMFD   sp!, {lr}
        MOV     r0, #14
        ADRL    r1, title
        SWI     XOS_FSControl
        LDMFD   sp!, {pc}

reflect STMFD   sp!, {lr}
        ADD     r0, r1, #'0'
        SWI     XOS_WriteC
        LDMFD   sp!, {pc}

; Notes the letter in R9 and the reason in R0; then the texts at R10 and R11, or with R10 = 0 the numbers R2 to R4.
note    STMFD   sp!, {r0-r8, lr}
        LDR     r8, =Log
        LDR     r1, [r8]
        TEQ     r1, #0
        LDMEQFD sp!, {r0-r8, pc}^
        STRB    r9, [r1], #1
        BL      note_number
        MOVS    r3, r10
        BEQ     note_numbers
        BL      note_text
        MOVS    r3, r11
        BLNE    note_text
        B       noted
note_numbers
        LDR     r0, [sp, #8]
        BL      note_number
        LDR     r0, [sp, #12]
        BL      note_number
        LDR     r0, [sp, #16]
        BL      note_number
noted   MOV     r0, #';'
        STRB    r0, [r1, #-1]
        MOV     r0, #0
        STRB    r0, [r1]
        STR     r1, [r8]
        LDMFD   sp!, {r0-r8, pc}^
note_number
        MOV     r7, lr
        MOV     r2, #20
        SWI     XOS_ConvertInteger4
        B       note_space
note_text
        MOV     r7, lr
note_letter
        LDRB    r0, [r3], #1
        CMP     r0, #' '
        STRHIB  r0, [r1], #1
        BHI     note_letter
note_space
        MOV     r0, #' '
        STRB    r0, [r1], #1
        MOV     pc, r7

; Makes the name at R1 into ADFS's name for the object, at R10, and points R1 to that.
translate
        STMFD   sp!, {r0, r2, r3, lr}
        MOV     r2, r10
        ADR     r3, root
copy_root
        LDRB    r0, [r3], #1
        TEQ     r0, #0
        STRNEB  r0, [r2], #1
        BNE     copy_root
        MOV     r3, r1
find_root
        LDRB    r0, [r3], #1
        TEQ     r0, #'$'
        MOVEQ   r1, r3
        BEQ     copy_rest
        CMP     r0, #' '
        BHI     find_root
        LDRB    r0, [r1]
        CMP     r0, #' '
        MOVHI   r0, #'.'
        STRHIB  r0, [r2], #1
copy_rest
        LDRB    r0, [r1], #1
        STRB    r0, [r2], #1
        CMP     r0, #' '
        BHI     copy_rest
        MOV     r1, r10
        LDMFD   sp!, {r0, r2, r3, pc}^
root    DCB     "ADFS::0.$.M", 0
        ALIGN

; Starts a call that has a name in R1 and a special field in R6. It ends at `leave`.
enter   SUB     sp, sp, #2 * NameSize
        STMFD   sp!, {lr}
        MOV     r10, r1
        MOV     r11, r6
        BL      note
        ADD     r10, sp, #4
        BL      translate
        LDMFD   sp!, {pc}
leave   ADD     sp, sp, #2 * NameSize
        LDMFD   sp!, {r7-r11, pc}

open_bytes
        MOV     r2, #0
        B       open_any
open_in_image
        MOV     r6, #0
        MOV     r0, #2
open    MOV     r2, #256
open_any
        STMFD   sp!, {r7-r11, lr}
        MOV     r9, #'O'
        BL      enter
        MOV     r7, r2
        MOV     r8, r0
        MOV     r0, r0, LSL #6
        ADD     r0, r0, #&43
        SWI     XOS_Find
        BVS     leave
        MOVS    r1, r0
        BEQ     leave
        MOV     r0, #2
        SWI     XOS_Args
        MOV     r3, r2
        ADD     r4, r3, #255
        BIC     r4, r4, #255
        MOV     r2, r7
        TEQ     r8, #0
        MOVEQ   r0, #&40000000
        MOVNE   r0, #&C0000000
        B       leave

get     MOV     r0, #3
        B       transfer
put     MOV     r0, #1
transfer
        STMFD   sp!, {r2, r7-r11, lr}
        MOV     r9, #'T'
        MOV     r10, #0
        MOV     r2, #0
        BL      note
        LDR     r2, [sp], #4
        SWI     XOS_GBPB
        LDMFD   sp!, {r7-r11, pc}

get_byte
        STMFD   sp!, {lr}
        SWI     XOS_BGet
        LDMFD   sp!, {pc}
put_byte
        STMFD   sp!, {lr}
        SWI     XOS_BPut
        LDMFD   sp!, {pc}

args    STMFD   sp!, {r3, r4, r7-r11, lr}
        MOV     r9, #'A'
        MOV     r10, #0
        TEQ     r0, #8
        MOVNE   r3, #0
        MOV     r4, #0
        BL      note
        LDMFD   sp!, {r3, r4}
        CMP     r0, #6
        BHS     other_args
        SWI     XOS_Args
        LDMFD   sp!, {r7-r11, pc}
other_args
        TEQ     r0, #7
        ADDEQ   r2, r2, #255
        BICEQ   r2, r2, #255
        LDMEQFD sp!, {r7-r11, pc}
        TEQ     r0, #8
        MOVNE   r2, #0
        MOVNE   r3, #0
        LDMNEFD sp!, {r7-r11, pc}
        MOV     r0, #1
        SWI     XOS_Args
zeros   MOVVC   r0, #0
        SWIVC   XOS_BPut
        LDMVSFD sp!, {r7-r11, pc}
        SUBS    r3, r3, #1
        BGT     zeros
        LDMFD   sp!, {r7-r11, pc}

close   STMFD   sp!, {r7-r11, lr}
        MOV     r9, #'C'
        MOV     r10, #0
        MOV     r0, #0
        MOV     r4, #0
        BL      note
        SWI     XOS_Find
        LDMFD   sp!, {r7-r11, pc}

file_in_image
        MOV     r6, #0
file    STMFD   sp!, {r7-r11, lr}
        MOV     r9, #'F'
        MOV     r7, r1
        BL      enter
        TEQ     r0, #5
        MOVEQ   r0, #17
        TEQ     r0, #10
        MOVEQ   r2, #256
        BEQ     leave
        TEQ     r0, #255
        MOVEQ   r0, #16
        MOVEQ   r3, #0
        SWI     XOS_File
        MOV     r6, r7
        B       leave

func_in_image
        TEQ     r0, #22
        MOVEQS  pc, lr
        TEQ     r0, #21
        BEQ     new_image
        STMFD   sp!, {r6, lr}
        MOV     r6, #0
        BL      func
        LDMFD   sp!, {r6, pc}
new_image
        STMFD   sp!, {lr}
        SWI     XOS_BGet
        LDMVSFD sp!, {pc}
        TEQ     r0, #'I'
        LDMEQFD sp!, {pc}
        ADR     r0, not_an_image
        LDMFD   sp!, {lr}
        ORRS    pc, lr, #Overflow
not_an_image
        DCD     &1234
        DCB     "Not an image", 0
        ALIGN

func    TEQ     r0, #23
        BEQ     canonicalise
        STMFD   sp!, {r7-r11, lr}
        MOV     r9, #'N'
        MOV     r8, #1
        MOV     r8, r8, LSL r0
        LDR     r10, =with_names
        TST     r10, r8
        BNE     named_func
        MOV     r10, #0
        BL      note
        TEQ     r0, #11
        LDREQ   r0, disc_name
        STREQ   r0, [r2]
        LDMFD   sp!, {r7-r11, pc}^
disc_name DCB   2, "Mi", 0
with_names EQU  (1 << 0) + (1 << 1) + (1 << 8) + (3 << 14) + (1 << 19) + (1 << 24) + (1 << 27) + (1 << 30)

named_func
        BL      enter
        TEQ     r0, #8
        BEQ     rename
        TEQ     r0, #24
        MVNEQ   r4, #0
        BEQ     leave
        CMP     r0, #2
        BLO     leave_well
        CMP     r0, #27
        BHS     control
        TEQ     r0, #19
        MOVEQ   r0, #16
        SUB     r0, r0, #5
        MOV     r6, #0
        SWI     XOS_GBPB
        B       leave
control MOVEQ   r0, #47
        MOVNE   r0, #49
        SWI     XOS_FSControl
        B       leave
rename  MOV     r8, r1
        MOV     r1, r2
        ADD     r10, r10, #NameSize
        BL      translate
        MOV     r2, r1
        MOV     r1, r8
        MOV     r0, #25
        SWI     XOS_FSControl
        MOV     r1, #0
        B       leave
leave_well
        CMP     r0, r0
        B       leave

; The disc is always called Mi, and a special field stays as it is.
canonicalise
        STMFD   sp!, {r0, r7, r8, lr}
        MOV     r7, r1
        MOV     r8, r3
        TEQ     r1, #0
        MOVEQ   r3, #0
        BLNE    canonical_text
        MOVNE   r3, r8
        MOVNE   r1, r0
        ADR     r7, disc_text
        MOV     r8, r4
        BL      canonical_text
        MOV     r4, r8
        MOV     r2, r0
        LDMFD   sp!, {r0, r7, r8, pc}^
disc_text DCB   "Mi", 0, 0

; Copies the text at R7 to R8, unless that is zero. Gives where it is in R0, and in R8 the bytes that did not fit.
canonical_text
        STMFD   sp!, {r1, lr}
        MOVS    r0, r8
        MOVEQ   r0, r7
        MOV     r1, #0
next_letter
        LDRB    lr, [r7, r1]
        TEQ     r8, #0
        STRNEB  lr, [r8, r1]
        TEQ     lr, #0
        ADDNE   r1, r1, #1
        BNE     next_letter
        TEQ     r8, #0
        MOVEQ   r8, r1
        MOVNE   r8, #0
        LDMFD   sp!, {r1, pc}^
        LTORG
