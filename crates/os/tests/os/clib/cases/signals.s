; Signals, traps, stack extension and the ways to end. The first argument picks one.

        GET     ../client/client.s

        Enter   cases
        LDR     r0, [r1, #4]
        BL      atoi
        ADD     pc, pc, r0, LSL #2
        NOP
        B       returns                 ; 0
        B       exits                   ; 1
        B       aborts                  ; 2
        B       asserts                 ; 3
        B       exits_at_once           ; 4
        B       exits_by_kernel         ; 5
        B       raises                  ; 6
        B       raises_by_default       ; 7
        B       divides                 ; 8
        B       divides_and_recovers    ; 9
        B       faults                  ; 10
        B       faults_and_recovers     ; 11
        B       faults_and_returns      ; 12
        B       is_undefined            ; 13
        B       overflows               ; 14
        B       overflows_and_recovers  ; 15
        B       errs                    ; 16
        B       errs_and_recovers       ; 17
        B       escapes                 ; 18
        B       escapes_and_goes_on     ; 19
        B       recurses                ; 20
        B       recurses_for_ever       ; 21
        B       jumps                   ; 22
        B       unwinds                 ; 23
        B       traces                  ; 24
        B       runs_others             ; 25
        B       chains                  ; 26
        B       checks                  ; 27
        B       counts                  ; 28
        B       allocates               ; 29
        B       jumps_to_zero           ; 30
        B       frees_wrongly           ; 31

returns Int     atexit, @farewell
        Int     atexit, @last_words
        Do      printf, 'unfinished
        Leave   7
exits   Do      atexit, @farewell
        Do      exit, 300
aborts  Do      atexit, @farewell
        Do      abort
asserts Do      __assert, "'x > 0", 'c.file, 12
exits_at_once Do      atexit, @farewell
        Do      printf, 'unfinished
        Do      _exit, 4
exits_by_kernel Do      atexit, @farewell
        Do      _kernel_setreturncode, 5
        Do      _kernel_exit, 6

raises  Do      signal, 8, @caught
        BL      show_handler
        Int     raise, 8
        Do      signal, 8, @__ignore_signal_handler
        BL      show_handler
        Int     raise, 8
        Do      signal, 8, @__default_signal_handler
        BL      show_handler
        Do      signal, 8, -3
        BL      show_handler
        Int     raise, 8
        Do      signal, 8, -1
        BL      show_handler
        Do      signal, 0, @caught
        BL      show_handler
        Do      signal, 10, @caught
        BL      show_handler
        Do      signal, 11, @caught
        BL      show_handler
        Int     raise, 11
        Int     raise, 0
        Void    __error_signal_marker, 8
        Leave   0
raises_by_default BL      _kernel_command_string
        MOV     r4, r0
        BL      strlen
        ADD     r0, r4, r0
        SUB     r0, r0, #2
        BL      atoi
        BL      raise
        Leave   0

divides_and_recovers MOV     r0, #2
        BL      recover_from
divides Do      divide_by_zero, 1, 2
faults_and_returns Do      signal, 5, @caught
        B       faults
faults_and_recovers MOV     r0, #5
        BL      recover_from
faults  MOV     r0, #&1700000
        LDR     r0, [r0]
is_undefined DCD     &E6000010
jumps_to_zero MOV     pc, #0
overflows_and_recovers MOV     r0, #2
        BL      recover_from
overflows MVFD    f0, #1
        DVFD    f0, f0, #0
        Leave   0
errs_and_recovers MOV     r0, #10
        BL      recover_from
errs    Do      atexit, @farewell
        ADR     r0, mishap
        BL      _kernel_raise_error
mishap  DCD     &1234
        DCB     "A mishap", 0
        ALIGN

; Goes on with a handler for signal R0, which jumps back here.
recover_from MOV     r4, lr
        ADRL    r1, jump_back
        BL      signal
        Do      setjmp, @block
        TEQ     r0, #0
        MOVEQS  pc, r4
        BL      put_integer
        BL      end_case
        Do      _kernel_last_oserror
        TEQ     r0, #0
        LDRNE   r0, [r0]
        BL      put_word
        BL      end_case
        Int     depth, 100
        B       errs

escapes_and_goes_on Do      signal, 4, @caught
escapes Do      _kernel_osbyte, 125, 0, 0
        Do      pause
        Int     _kernel_escape_seen
        Int     _kernel_escape_seen
        Do      signal, 4, -3
        Do      _kernel_osbyte, 125, 0, 0
        Do      pause
        SWI     XOS_ReadEscapeState
        MOVCS   r0, #1
        MOVCC   r0, #0
        BL      put_integer
        BL      end_case
        Leave   0

recurses Int     depth, 1000
        Int     depth, 1000
        Int     large_frame, 1, 2, 3, 4, 5, 6
        Do      _kernel_current_stack_chunk
        Words   *result, 1
        Leave   0
recurses_for_ever Do      depth, &7FFFFFFF

jumps   MOV     r5, #55
        MVFD    f4, #5
        Int     setjmp, @block
        Push    *result
        LDR     r4, [$sp], #4
        MOV     r0, r5
        BL      put_integer
        FIX     r0, f4
        BL      put_integer
        BL      end_case
        MOV     r5, #0
        MVFD    f4, #0
        CMP     r4, #1
        BHI     %F10
        ADRL    r0, first
        MOV     r1, #9
        MUL     r1, r4, r1
        STR     r1, [r0]
        Do      dive, 200
10      Int     depth, 300
        Leave   0

unwinds Do      walk
        Leave   0
traces  Do      trace, 1, &8000, -1
        Leave   0

runs_others Do      malloc, 1000
        Do      strcpy, *result, 'intact
        Keep    second
        Int     system, "'Echo a command"
        Int     system, "'Client 0"
        Int     system, "'CALL:Client 5"
        Int     system, "'Error 9 Nine"
        Err     _kernel_last_oserror
        Int     _kernel_system, "'Client 0", 0
        Int     _kernel_system, "'Echo again", 0
        Bytes   *second, 6
        Do      raise, 6
chains  Do      atexit, @farewell
        Int     system, "'CHAIN:Client 5"

checks  Do      _wr4chk, @buffer+2
        Leave   0
counts  BL      _count
        DCD     0
        BL      _count1
        DCD     0, 0
        ADR     r2, counts + 4
        MOV     r3, #1
        BL      show_words
        ADR     r2, counts + 12
        MOV     r3, #1
        BL      show_words
        Leave   0

allocates Do      _kernel_register_allocs, @allocate, @release
        Int     depth, 60
        Do      _kernel_register_slotextend, @refuse
        Bool    malloc, 1 << 22
        Leave   0
frees_wrongly Do      malloc, 8
        Keep    first
        Void    free, *first
        Void    free, *first
        Void    free, @buffer+8
        Leave   0

; It runs when the stack is short, so it does not check it.
allocate STMFD   $sp!, {r0, lr}
        Say     allocate
        LDMFD   $sp!, {r0, lr}
        B       malloc

release B       free

        Enter   refuse
        Leave   0

        Enter   farewell
        Say     farewell
        Leave

        Enter   last_words
        Say     "last words"
        Leave

        Enter   caught
        BL      put_integer
        Say     " caught"
        Leave

        Enter   jump_back
        MOV     r1, r0
        ADRL    r0, block
        BL      longjmp

        Enter   show_handler
        CMP     r0, #0
        MOVGT   r0, #1                  ; a function
        BL      put_integer
        BL      end_case
        Leave

        Enter   divide_by_zero
        MOV     r0, #0
        BL      x_divide
        Leave

        Enter   pause
        SWI     XOS_ReadMonotonicTime
        ADD     r4, r0, #5
10      SWI     XOS_ReadMonotonicTime
        CMP     r0, r4
        BLO     %B10
        Leave

; Adds the numbers up to R0, with a frame for each.
        Enter   depth
        SUB     $sp, $sp, #128
        MOVS    r4, r0
        SUBNE   r0, r0, #1
        BLNE    depth
        ADD     r0, r0, r4
        Leave

        Enter   dive
        SUB     $sp, $sp, #128
        SUBS    r0, r0, #1
        BLNE    dive
        Do      longjmp, @block, *first

; Adds its first and sixth arguments.
        Enter   large_frame
        SUB     $ip, $sp, #20480
        CMP     $ip, $sl
        BLLT    x_stack_overflow_1
        SUB     $sp, $sp, #20480
        STR     r0, [$sp]
        Int     depth, 50
        LDR     r0, [$sp]
        LDR     r1, [$fp, #8]
        ADD     r0, r0, r1
        Leave

        Enter   walk
        ADRL    r4, block
        STR     $fp, [r4, #24]
        STR     $sp, [r4, #28]
        STR     pc, [r4, #32]
        STR     $sl, [r4, #36]
10      Int     _kernel_unwind, @block, @first
        Push    *result
        LDR     r5, [$sp], #4
        CMP     r5, #0
        BLE     %F20
        LDR     r0, [r4, #32]
        BIC     r0, r0, #&FC000003
        BL      _kernel_language
        BL      keep_result
        BL      show_string
        BL      end_case
        B       %B10
20      Leave

        DCB     "trace", 0, 0, 0
        DCD     &FF000008
trace   MOV     $ip, $sp
        STMFD   $sp!, {r0-r2, $fp, $ip, lr, pc}
        SUB     $fp, $ip, #4
        BL      abort
        Finish
