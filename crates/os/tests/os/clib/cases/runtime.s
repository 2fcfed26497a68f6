; The heap's growth, frames that move, and errors from the system. The first argument picks one.

        GET     ../client/client.s

        Enter   cases
        LDR     r0, [r1, #4]
        BL      atoi
        ADD     pc, pc, r0, LSL #2
        NOP
        B       extends                 ; 0
        B       copies_arguments        ; 1
        B       shows_backtrace         ; 2
        B       exits_by_swi            ; 3
        B       fails_in_swi            ; 4
        B       fails_in_kernel_swi     ; 5
        B       recovers_from_swi       ; 6
        B       finalises               ; 7
        B       is_replaced             ; 8
        B       grows                   ; 9
        B       fails_at_exit           ; 10
        B       recovers_from_overflow  ; 11

extends Do      _kernel_register_slotextend, @give_memory
        Do      malloc, 700 * 1024
        TEQ     r0, #0
        MOVNE   r0, #1
        BL      put_integer
        BL      end_case
        Int     old_extender
        Leave   0

copies_arguments Int     moves_frame, 1, 2, 3, 4, 5, 6
        Int     moves_bare_frame, 8
        Leave   0

shows_backtrace ADRL    r4, block
        STR     $fp, [r4, #24]
        STR     $sp, [r4, #28]
        STR     pc, [r4, #32]
        STR     $sl, [r4, #36]
        Do      _backtrace, 0, 0, @block
        Leave   0

exits_by_swi Do      atexit, @farewell
        MOV     r0, #0
        LDR     r1, =&58454241
        MOV     r2, #9
        SWI     OS_Exit
        LTORG

recovers_from_swi Do      signal, 10, @jump_back
        Int     setjmp, @block
        Push    *result
        LDR     r0, [$sp], #4
        TEQ     r0, #0
        BEQ     fails_in_swi
        Err     _kernel_last_oserror
        Leave   0
fails_in_swi Do      atexit, @farewell
        MOV     r0, #10
        ADR     r1, not_a_number
        SWI     OS_ReadUnsigned
fails_in_kernel_swi Set     block, 10, @not_a_number
        Do      _kernel_swi, OS_ReadUnsigned + (1 << 31), @block, @block
        Leave   0
not_a_number DCB     "zz", 0
        ALIGN

finalises Do      atexit, @farewell
        Void    _kernel_exittraphandler
        Void    _kernel_irqs_on
        Void    _kernel_irqs_off
        Int     _kernel_irqs_disabled
        [       :LNOT: apcs_a
        Void    _clib_finalise
        ]
        Leave   0

is_replaced Do      atexit, @farewell
        Do      _kernel_oscli, "'Client 3"
        Leave   0

; Allocates, frees and checks blocks of many sizes, more than application space starts with.
grows   MOV     r4, #0
        MOV     r5, #1
        MOV     r6, #0
10      ADD     r5, r5, r5, LSL #2
        ADD     r5, r5, #13
        AND     r7, r5, #&FC
        ADRL    r8, block
        LDR     r0, [r8, r7]
        TEQ     r0, #0
        LDRNEB  r1, [r0, #3]
        TEQNE   r1, r7
        ADDNE   r6, r6, #1
        MOV     r5, r5, ROR #3
        MOV     r9, r5, LSR #17
        ADD     r9, r9, #4
        TST     r5, #&100
        BEQ     %F20
        MOV     r1, r9
        BL      realloc
        B       %F30
20      BL      free
        MOV     r0, r9
        BL      malloc
30      STR     r0, [r8, r7]
        MOV     r1, r7
        MOV     r2, r9
        BL      memset
        ADD     r4, r4, #1
        CMP     r4, #400
        BLO     %B10
        MOV     r0, r6
        Leave

fails_at_exit Do      atexit, @farewell
        Do      atexit, @fail
        Leave   0

recovers_from_overflow Do      signal, 7, @jump_back
        Int     setjmp, @block
        Push    *result
        LDR     r0, [$sp], #4
        TEQ     r0, #0
        BLEQ    endless
        Leave   0

        Enter   endless
        SUB     $sp, $sp, #200
        BL      endless

        Enter   fail
        ADR     r0, mishap
        SWI     OS_GenerateError
mishap  DCD     &1234
        DCB     "A mishap", 0
        ALIGN

        Enter   farewell
        Say     farewell
        Leave

        Enter   jump_back
        MOV     r1, r0
        ADRL    r0, block
        BL      longjmp

        Enter   old_extender
        Do      _kernel_register_slotextend, 0
        ADRL    r1, give_memory
        SUB     r0, r0, r1
        Leave

; Finds R0 bytes by enlarging application space, and stores their address at R1.
        Enter   give_memory
        MOV     r4, r0
        MOV     r5, r1
        MVN     r0, #0
        MVN     r1, #0
        SWI     XWimp_SlotSize
        MOV     r6, r0
        ADD     r1, r0, #&8000
        STR     r1, [r5]
        ADD     r0, r0, r4
        MVN     r1, #0
        SWI     XWimp_SlotSize
        SUB     r0, r0, r6
        Leave

; Adds its first and sixth arguments, which it finds through sp.
moves_frame MOV     $ip, $sp
        STMFD   $sp!, {r0, $fp, $ip, lr, pc}
        SUB     $fp, $ip, #4
        MOV     $ip, #2
        BL      _kernel_stkovf_copyargs
        LDR     r0, [$sp]
        LDR     r1, [$sp, #24]
        ADD     r0, r0, r1
        LDMDB   $fp, {$fp, $sp, pc}^

moves_bare_frame MOV     $ip, $sp
        STMFD   $sp!, {r0, $fp, $ip, lr, pc}
        SUB     $fp, $ip, #4
        BL      _kernel_stkovf_copy0args
        BL      _kernel_stkovf_split_0frame
        SUB     $ip, $sp, #64
        BL      _kernel_stkovf_split
        LDR     r0, [$fp, #-16]
        LDMDB   $fp, {$fp, $sp, pc}^
        Finish
