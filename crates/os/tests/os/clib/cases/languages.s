; A program in a language of its own, whose handlers see traps and events.

has_other_language EQU  1

        GET     ../client/client.s

        Enter   cases
        Str     _kernel_language, @other_code
        Str     _kernel_procname, @other_code
        Void    other_code
        Leave   0

; It is not C's code.
other_code MOV     $ip, $sp
        STMFD   $sp!, {r4-r9, $fp, $ip, lr, pc}
        SUB     $fp, $ip, #4
        MOV     r4, #0
        DCD     &E6000010
        MOV     r0, r4
        BL      put_integer
        BL      end_case
        Do      _kernel_osbyte, 14, 9, 0
        MOV     r0, #9
        MOV     r1, #77
        SWI     OS_GenerateEvent
        Do      _kernel_osbyte, 13, 9, 0
        MOV     r0, #125
        SWI     OS_Byte
        SWI     XOS_ReadMonotonicTime
        Words   @second, 1
        Leave
other_code_end

other_name DCB     "Other", 0
procedure DCB     "procedure", 0
        ALIGN

other_procedure_name ADR     r0, procedure
        MOVS    pc, lr

        Enter   other_finalise
        Say     finalised
        Leave

; Goes on after the instruction that failed, with another R4.
        Enter   other_trap
        MOV     r4, r1
        BL      put_word
        Say     " trapped"
        MOV     r0, #42
        STR     r0, [r4, #16]
        LDR     r0, [r4, #60]
        ADD     r0, r0, #4
        STR     r0, [r4, #60]
        BL      _kernel_exittraphandler
        Leave   1

        Enter   other_event
        BL      put_integer
        Say     " event"
        Do      _kernel_osbyte, 126, 0, 0
        Leave   1

other_fast_event ADRL    r2, second
        TEQ     r0, #9
        STREQ   r1, [r2]
        MOV     r0, #0
        MOVS    pc, lr
        Finish
