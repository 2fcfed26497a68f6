; qsort and bsearch. They make the comparisons that RISC OS's make, so equal items come out in the same order.

; R0 = the items, R1 = their number, R2 = the size of one, R3 = the comparison. A Shell sort, with gaps of 1, 4, 13...
$C.qsort
        EnterFrame
        CMP     $sp, $sl
        BLLT    $C.x_stack_overflow
        MOV     r4, r0
        MOVS    r5, r2
        LeaveFrame EQ
        MLA     r2, r1, r5, r4
        MOV     r0, #0
        STR     r0, [$sp, #-4]!         ; the gaps in bytes are stacked, above this
        MOV     r6, r2                  ; the end
        MOV     r0, #1
10      CMP     r0, r1
        BHS     %F20
        MUL     r2, r0, r5
        STR     r2, [$sp, #-4]!
        ADDS    r0, r0, r0, LSL #1
        ADDPL   r0, r0, #1
        BPL     %B10
20      STR     r3, [$sp, #-4]!

30      LDMFD   $sp!, {r3, r7}          ; R7 = the gap
        STR     r3, [$sp, #-4]!
        TEQ     r7, #0
        LeaveFrame EQ
        ADD     r8, r4, r7              ; the item to place

40      MOV     r9, r8                  ; its place
50      SUB     r0, r9, r7
        CMP     r0, r4
        BLT     %F60
        MOV     r1, r8
        MOV     lr, pc
        LDR     pc, [$sp]
        CMP     r0, #0
        SUBGT   r9, r9, r7
        BGT     %B50
60      TEQ     r9, r8
        BLNE    $C.insert_item
        ADD     r8, r8, r5
        CMP     r8, r6
        BLO     %B40
        B       %B30

; Moves the item at R8 down to R9, and those between up by the gap: by words if it can, or else by bytes.
$C.insert_item
        MOV     r0, #0
        ORR     r1, r4, r5
        TST     r1, #3
        BNE     %F30
10      ADD     r1, r8, r0
        ADD     $ip, r9, r0
        LDR     r2, [r1]
20      LDR     r3, [r1, -r7]
        STR     r3, [r1], -r7
        CMP     r1, $ip
        BHI     %B20
        STR     r2, [r1]
        ADD     r0, r0, #4
        CMP     r0, r5
        BLO     %B10
        MOVS    pc, lr
30      ADD     r1, r8, r0
        ADD     $ip, r9, r0
        LDRB    r2, [r1]
40      LDRB    r3, [r1, -r7]
        STRB    r3, [r1], -r7
        CMP     r1, $ip
        BHI     %B40
        STRB    r2, [r1]
        ADD     r0, r0, #1
        CMP     r0, r5
        BLO     %B30
        MOVS    pc, lr

; R0 = the key, R1 = the items, R2 = their number, R3 = the size of one; the comparison is stacked.
$C.bsearch
        EnterFrame
        CMP     $sp, $sl
        BLLT    $C.x_stack_overflow
        MOV     r4, r0
        MOV     r5, r1
        MOV     r6, r2
        MOV     r7, r3
10      MOVS    r0, r6
        LeaveFrame EQ
        MOV     r8, r6, LSR #1
        MLA     r9, r7, r8, r5
        MOV     r0, r4
        MOV     r1, r9
        MOV     lr, pc
        LDR     pc, [$fp, #4]
        CMP     r0, #0
        MOVEQ   r0, r9
        LeaveFrame EQ
        ADDGT   r5, r9, r7
        SUBGT   r6, r6, r8
        SUBGT   r6, r6, #1
        MOVLT   r6, r8
        B       %B10
