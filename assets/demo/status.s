; The status line. Each bank remembers what it shows, and only what has changed is drawn.

Columns         * 40
StatusTop       * ViewHeight + 3

messages
        DCB     "      CLICK THE MOUSE TO FLY            "
        DCB     "LEFT: THRUST  MIDDLE: HOVER  RIGHT: FIRE"
        DCB     "   MOVE THE MOUSE TO LEAN AND STEER     "
        DCB     "  GATHER THE CRYSTALS   DODGE THE ROCKS "
playing DCB     " SCORE 000000              BEST 000000  "
over    DCB     " SCORE 000000  GAME OVER   BEST 000000  "
        ASSERT  . - messages = Columns * 6

DrawStatus ROUT
        PUSH    {lr}
        BL      WriteStatus
        Point   r10, statusText
        Load    r0, hiddenBank
        ADD     r0, r0, #1
        MOV     r1, #Columns
        MLA     r9, r1, r0, r10
        MOV     r8, #0
10      LDRB    r0, [r10, r8]
        LDRB    r1, [r9, r8]
        TEQ     r0, r1
        BEQ     %20
        STRB    r0, [r9, r8]
        BL      DrawCharacter
20      ADD     r8, r8, #1
        CMP     r8, #Columns
        BLO     %10
        POP     {pc}

WriteStatus ROUT
        Load    r0, stateTimer
        MOV     r0, r0, LSR #7
        AND     r0, r0, #3
        Load    r1, gameState
        CMP     r1, #State_Attract
        ADDNE   r0, r1, #(playing - messages) / Columns - State_Playing
        ADD     r0, r0, r0, LSL #2
        ADR     r1, messages
        ADD     r0, r1, r0, LSL #3
        LDMIA   r0, {r0-r9}
        Point   r10, statusText
        STMIA   r10, {r0-r9}
        MOVEQ   pc, lr
        PUSH    {lr}
        Load    r0, score
        ADD     r4, r10, #13
        BL      WriteNumber
        Load    r0, highScore
        ADD     r4, r10, #38
        BL      WriteNumber
        Load    r0, lives
        Clamp   r0, 0, 5
        MOV     r1, #"@"
        ADD     r4, r10, #18
10      SUBS    r0, r0, #1
        STRPLB  r1, [r4, r0]
        BPL     %10
        POP     {pc}

; Writes up to six digits of r0, ending before r4.
WriteNumber ROUT
        MOV     r5, #6
10      ADD     r1, r0, r0, LSL #1      ; r1 = r0 / 10, or one less
        MOV     r1, r1, LSR #2
        ADD     r1, r1, r1, LSR #4
        ADD     r1, r1, r1, LSR #8
        ADD     r1, r1, r1, LSR #16
        MOV     r1, r1, LSR #3
        ADD     r2, r1, r1, LSL #2
        SUB     r2, r0, r2, LSL #1
        CMP     r2, #10
        SUBHS   r2, r2, #10
        ADC     r0, r1, #0
        ADD     r2, r2, #"0"
        STRB    r2, [r4, #-1]!
        SUBS    r5, r5, #1
        TEQNE   r0, #0
        BNE     %10
        MOV     pc, lr

; r0 = the character, r8 = its column. Corrupts only r0-r6.
DrawCharacter ROUT
        SUBS    r0, r0, #"0"
        MOVMI   r0, #";" - "0"          ; a blank
        ADR     r1, font
        RSB     r0, r0, r0, LSL #3
        ADD     r0, r1, r0
        LDR     r1, =StatusTop * Width
        ADD     r1, r11, r1
        ADD     r1, r1, r8, LSL #3
        MOV     r6, #6
10      LDRB    r2, [r0], #1
        ADD     r3, r12, r6
        LDRB    r3, [r3, #skyRamp + 24 - Globals]
        Spread  r3
        ADR     r5, nibbles
        MOV     r4, r2, LSR #4
        LDR     r4, [r5, r4, LSL #2]
        AND     r2, r2, #15
        LDR     r5, [r5, r2, LSL #2]
        AND     r4, r4, r3
        AND     r5, r5, r3
        STMIA   r1, {r4, r5}
        ADD     r1, r1, #Width
        SUBS    r6, r6, #1
        BPL     %10
        MOV     pc, lr

; Four bits as four pixels, the highest bit leftmost.
nibbles DCD     &00000000, &FF000000, &00FF0000, &FFFF0000, &0000FF00, &FF00FF00, &00FFFF00, &FFFFFF00
        DCD     &000000FF, &FF0000FF, &00FF00FF, &FFFF00FF, &0000FFFF, &FF00FFFF, &00FFFFFF, &FFFFFFFF

        LTORG
        GET     font.s
