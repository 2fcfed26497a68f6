; Checks timers, interrupts, the raster and instruction speeds against figures worked out from
; docs/accuracy.md, and prints the results. It is an absolute file for an ARM2 or ARM250 with
; MEMC1a and a 50 Hz monitor. Assemble it with MemoryMHz defined as 8 or 12.
;
; IOC's own cycle times are only estimates, so the limits allow for them.
;
; Times are in ticks of IOC's 2 MHz timers, and costs in memory clocks.

                ORG     &8000

IOC             * &3200000
Control         * &00
IrqClear        * &14
IrqStatusA      * &10
IrqMaskA        * &18
IrqMaskB        * &28
Timer1          * &50                   ; the one under test
Timer2          * &60                   ; the stopwatch
Low             * 0
High            * 4
Go              * 8
Latch           * 12
Flyback         * 1 << 3                ; in IRQ status A
Timer1Bit       * 1 << 6
ForceBit        * 1 << 7
InFlyback       * 1 << 7                ; in the control register
VIDC            * &3400000
IrqVector       * &18
IrqsOff         * 1 << 27
Supervisor      * 3

MemcRefresh     * 3 << 8
MemcVideo       * 1 << 10
MemcSound       * 1 << 11

LineTicks       * 128                   ; 64 microseconds
LineClocks      * 64 * MemoryMHz
FrameLines      * 312
DisplayLines    * 256
BlankLines      * FrameLines - DisplayLines
; A loop that polls IOC sees a change up to this many ticks late.
PollTicks       * 6

; The raster test changes colour 0 at every interrupt from timer 1, a little later along the line each time.
SplitTicks      * 32 * LineTicks + 12
FirstSplitTicks * (BlankLines + 32) * LineTicks

ioc             RN 11
record          RN 10                   ; a result is four words: name, value, least, most

; Records r0, which must be from $least to $most.
                MACRO
                Check   $name, $least, $most
                ADR     r1, %F10
                LDMIA   r1!, {r2, r3}
                STR     r1, [record], #4
                STMIA   record!, {r0, r2, r3}
                B       %F20
10              DCD     $least, $most
                DCB     "$name", 0
                ALIGN
20
                MEND

                MACRO
                SetLatch $timer, $count
                LDR     r0, =$count
                STRB    r0, [ioc, #$timer + Low]
                MOV     r0, r0, LSR #8
                STRB    r0, [ioc, #$timer + High]
                MEND

                MACRO
                StartWatch
                STRB    r0, [ioc, #Timer2 + Go]
                MEND

; r0 = the ticks since a timer was at $latch.
                MACRO
                Elapsed $timer, $latch
                LDRB    r0, [ioc, #$timer + Low]
                LDRB    r1, [ioc, #$timer + High]
                ORR     r0, r0, r1, LSL #8
                LDR     r1, =$latch
                SUB     r0, r1, r0
                MEND

                MACRO
                ReadWatch
                STRB    r0, [ioc, #Timer2 + Latch]
                Elapsed Timer2, &FFFF
                MEND

                MACRO
                Await   $bit
                MOV     r0, #$bit
                STRB    r0, [ioc, #IrqClear]
10              LDRB    r0, [ioc, #IrqStatusA]
                TST     r0, #$bit
                BEQ     %B10
                MEND

                MACRO
                AwaitDisplay
10              LDRB    r0, [ioc, #Control]
                TST     r0, #InFlyback
                BNE     %B10
                MEND

; Times $turns turns of a loop of 64 words, each group of four costing $clocks, while DMA takes
; $taken of every $per clocks. SUBS and BNE add 5: S, then N and two S. It must be within 0.6%.
                MACRO
                Speed   $name, $instruction, $clocks, $turns, $taken=2, $per=32
                LCLA    words
                LCLA    ticks
ticks           SETA    (16 * $clocks + 5) * $turns * 2 / MemoryMHz * ($per) / ($per - ($taken))
                MOV     r9, #$turns
                StartWatch
                B       %F10
                ALIGN   16
10
                WHILE   words < 64
                $instruction
words           SETA    words + 1
                WEND
                SUBS    r9, r9, #1
                BNE     %B10
                ReadWatch
                Check   "$name", &$ticks * 994 / 1000, &$ticks * 1006 / 1000
                MEND

                MACRO
                UseMode $mode
                SWI     OS_WriteI + 22
                SWI     OS_WriteI + $mode
                SWI     OS_RemoveCursors
                MEND

                MACRO
                SetMemc $bits
                MOV     r0, #$bits
                MOV     r1, #MemcRefresh + MemcVideo + MemcSound
                SWI     OS_UpdateMEMC
                MEND

                MACRO
                Interrupts $mask
                TEQP    pc, #$mask + Supervisor
                NOP
                MEND

; A mode's frame, and its DMA: every 16 bytes take an N cycle and three S, which is 5 clocks.
; Memory is refreshed only in flyback, when there is no DMA.
                MACRO
                TestMode $mode, $bytes
                UseMode $mode
                SetMemc MemcVideo + 1 << 8
                Interrupts IrqsOff
                Await   Flyback
                StartWatch
                Await   Flyback
                ReadWatch
                Check   "Mode $mode: frame", FrameLines * LineTicks - PollTicks, FrameLines * LineTicks + PollTicks
                Await   Flyback
                StartWatch
                AwaitDisplay
                ReadWatch
                Check   "Mode $mode: flyback", BlankLines * LineTicks - PollTicks, BlankLines * LineTicks + PollTicks
                Await   Flyback
                Speed   "Mode $mode: MOV in flyback", NOP, 5, 256
                AwaitDisplay
                Speed   "Mode $mode: MOV in display", NOP, 5, 768, $bytes / 16 * 5, LineClocks
                Await   Flyback
                AwaitDisplay
                Speed   "Mode $mode: STR in display", "STR r0, [r8]", 16, 256, $bytes / 16 * 5, LineClocks
                Interrupts 0
                B       %F10
                LTORG
10
                MEND

Start           SWI     OS_EnterOS
                MOV     ioc, #IOC
                LDR     record, =results
                LDR     r8, =scratch
                UseMode 0
                MOV     r0, #0
                MOV     r1, #0
                SWI     OS_UpdateMEMC
                STR     r0, oldMemc
                B       TestInstructions
oldMemc         DCD     0

; With no DMA but refresh, which takes an N cycle in every 32 clocks. An S cycle is one clock and an N two.
; MEMC makes an N of every fourth word, and merges an I cycle with the fetch that follows it.
TestInstructions
                SetMemc MemcRefresh
                Interrupts IrqsOff
                SetLatch Timer2, &FFFF
                MOV     r6, #255
                MVN     r7, #0
                Speed   "MOV", NOP, 5, 512
                Speed   "Failed condition", "LDMNVIA r8, {r0-r5}", 5, 512
                Speed   "Shift by register", "MOV r0, r0, LSL r6", 4 * 2, 256
                Speed   "Branch", "B .+16", 4, 512
                Speed   "LDR", "LDR r0, [r8]", 4 * 4, 128
                Speed   "STR", "STR r0, [r8]", 4 * 4, 128
                Speed   "LDM of 6", "LDMIA r8, {r0-r5}", 4 * 10, 64
                Speed   "STM of 8", "STMIA r8, {r0-r7}", 4 * 12, 64
                Speed   "MUL by 8 bits", "MUL r0, r1, r6", 4 * 6, 128
                Speed   "MUL by 32 bits", "MUL r0, r1, r7", 4 * 17, 32
                B       TestTimers
                LTORG

; A timer's period is its latch plus one. A new latch waits for the next reload, or for Go.
TestTimers      SetLatch Timer1, 99
                STRB    r0, [ioc, #Timer1 + Go]
                Await   Timer1Bit
                StartWatch
                MOV     r9, #200
10              Await   Timer1Bit
                SUBS    r9, r9, #1
                BNE     %B10
                ReadWatch
                Check   "200 periods of latch 99", 200 * 100 - PollTicks, 200 * 100 + PollTicks

                SetLatch Timer1, 999
                STRB    r0, [ioc, #Timer1 + Go]
                StartWatch
                SetLatch Timer1, 2999
                Await   Timer1Bit
                ReadWatch
                Check   "Old latch runs out", 1000 - 2, 1000 + PollTicks + 2
                Await   Timer1Bit
                ReadWatch
                Check   "New latch follows", 4000 - 2, 4000 + PollTicks + 2

                STRB    r0, [ioc, #Timer1 + Latch]
                Elapsed Timer1, 0
                MOV     r9, r0
                Await   Timer1Bit
                Elapsed Timer1, 0
                SUB     r0, r0, r9
                Check   "Count holds until latched", 0, 0

; The IRQ line passes through a synchroniser, so one more instruction runs after it falls.
TestInterrupts  ADR     r0, NoteCount
                BL      TakeIrqs
                MOV     r9, #0
                Interrupts 0
                MOV     r0, #ForceBit
                STRB    r0, [ioc, #IrqMaskA]
                ADD     r9, r9, #1
                ADD     r9, r9, #1
                ADD     r9, r9, #1
                Interrupts IrqsOff
                MOV     r0, r7
                Check   "Instructions before IRQ", 1, 1
                BL      ReturnIrqs

; From the reload to the handler's first store: up to 4 clocks in the synchroniser and 4 to finish a
; branch, 4 to take the exception, 4 for the vector's branch, 2 to 6 for the store and perhaps a refresh.
                ADR     r0, NoteTime
                BL      TakeIrqs
                SetLatch Timer1, 200
                STRB    r0, [ioc, #Timer1 + Go]
                MOV     r0, #Timer1Bit
                STRB    r0, [ioc, #IrqClear]
                STRB    r0, [ioc, #IrqMaskA]
                MVN     r6, #0
                MOV     r7, #0
                MOV     r9, #64
                Interrupts 0
10              CMP     r9, #0
                BGT     %B10
                Interrupts IrqsOff
                MOV     r0, r6
                Check   "Shortest IRQ latency", 11 * 2 / MemoryMHz, 24 * 2 / MemoryMHz
                MOV     r0, r7
                Check   "Longest IRQ latency", 14 * 2 / MemoryMHz, 24 * 2 / MemoryMHz + 1
                BL      ReturnIrqs
                Interrupts 0
                B       TestModes

NoteCount       MOV     r7, r9
                MOV     r0, #0
                STRB    r0, [ioc, #IrqMaskA]
                SUBS    pc, lr, #4

NoteTime        STRB    r0, [ioc, #Timer1 + Latch]
                Elapsed Timer1, 200
                CMP     r0, r6
                MOVLO   r6, r0
                CMP     r0, r7
                MOVHI   r7, r0
                SUB     r9, r9, #1
                MOV     r0, #Timer1Bit
                STRB    r0, [ioc, #IrqClear]
                SUBS    pc, lr, #4

; Points the IRQ vector at r0, with every source masked. IRQs must be off.
TakeIrqs        MOV     r4, #0
                LDR     r1, [r4, #IrqVector]
                LDRB    r2, [ioc, #IrqMaskA]
                LDRB    r3, [ioc, #IrqMaskB]
                STRB    r4, [ioc, #IrqMaskA]
                STRB    r4, [ioc, #IrqMaskB]
                SUB     r0, r0, #IrqVector + 8
                MOV     r0, r0, LSR #2
                ORR     r0, r0, #&EA000000
                STR     r0, [r4, #IrqVector]
                ADR     r0, systemIrqs
                STMIA   r0, {r1-r3}
                MOV     pc, lr

ReturnIrqs      ADR     r0, systemIrqs
                LDMIA   r0, {r1-r3}
                MOV     r0, #IrqVector
                STR     r1, [r0]
                STRB    r2, [ioc, #IrqMaskA]
                STRB    r3, [ioc, #IrqMaskB]
                MOV     pc, lr

systemIrqs      DCD     0, 0, 0
                LTORG

TestModes       TestMode 0, 80
                TestMode 9, 160
                TestMode 13, 320
                TestMode 15, 640

                UseMode 9
                BL      ShowSplits
                UseMode 12
                BL      ShowSplits
                B       Report

; Four frames of bands, from black through brighter and brighter reds.
ShowSplits      MOV     r12, lr
                Interrupts IrqsOff
                ADR     r0, Split
                BL      TakeIrqs
                MOV     r9, #4
                MOV     r6, #VIDC
10              SetLatch Timer1, FirstSplitTicks - 1
                Await   Flyback
                STRB    r0, [ioc, #Timer1 + Go]
                SetLatch Timer1, SplitTicks - 1
                MOV     r7, #0
                STR     r7, [r6]
                MOV     r0, #Timer1Bit
                STRB    r0, [ioc, #IrqClear]
                STRB    r0, [ioc, #IrqMaskA]
                Interrupts 0
20              CMP     r7, #7 * 2
                BLO     %B20
                Interrupts IrqsOff
SplitsDrawn     SUBS    r9, r9, #1
                BNE     %B10
                BL      ReturnIrqs
                Interrupts 0
                MOV     pc, r12

Split           ADD     r7, r7, #2
                STR     r7, [r6]
                MOV     r0, #Timer1Bit
                STRB    r0, [ioc, #IrqClear]
                SUBS    pc, lr, #4

Report          LDR     r0, =oldMemc
                LDR     r0, [r0]
                MOV     r1, #MemcRefresh + MemcVideo + MemcSound
                SWI     OS_UpdateMEMC
                UseMode 0
                TEQP    pc, #0
                NOP
                LDR     r9, =results
10              LDMIA   r9!, {r4-r7}
                CMP     r5, r6
                CMPHS   r7, r5
                ADRHS   r0, passed
                ADRLO   r0, failed
                SWI     OS_Write0
                MOV     r0, r5
                MOV     r1, r8
                MOV     r2, #16
                SWI     OS_ConvertCardinal4
                SWI     OS_Write0
                SWI     OS_WriteI + 9
                MOV     r0, r4
                SWI     OS_Write0
                SWI     OS_NewLine
                CMP     r9, record
                BLO     %B10
Finished        MOV     r1, #0
                SWI     OS_Exit

passed          DCB     "ok   ", 0
failed          DCB     "FAIL ", 0
                LTORG

                ALIGN   16
scratch         %       32
results         %       64 * 16
