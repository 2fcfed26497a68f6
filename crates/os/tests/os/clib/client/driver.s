; Runs each line of the file Script on drive 0 as a command, however it ends, and collects all that is printed.
; It works from the RMA, because the commands replace the application.

output_size     EQU     &10000
script_size     EQU     &1000

; Says that no application is running, so that the RMA can grow.
        MACRO
$label  Vacate
$label  MOV     r0, #15
        MOV     r1, #&1800000
        MOV     r2, #0
        MOV     r3, #0
        SWI     OS_ChangeEnvironment
        MEND

        Vacate
        MOV     r0, #6
        LDR     r3, =output - resident + output_size
        SWI     OS_Module
        ADR     r0, resident
        ADRL    r1, script
        MOV     r3, r2
10      LDR     r4, [r0], #4
        STR     r4, [r3], #4
        CMP     r0, r1
        BLO     %B10
Ready   MOV     pc, r2
        LTORG

resident
        ADRL    r0, select_disc
        SWI     OS_CLI
        ADRL    r0, limit_slot
        SWI     XOS_CLI
        MOV     r0, #255
        ADRL    r1, script_name
        ADRL    r2, script
        STR     r2, next_line
        MOV     r3, #0
        SWI     OS_File
        ADRL    r2, script
        MOV     r0, #0
        STRB    r0, [r2, r4]
        MOV     r0, #3                  ; WrchV
        ADR     r1, record
        MOV     r2, #0
        SWI     OS_Claim

next    Vacate
        MOV     r0, #6
        ADR     r1, failed
        MOV     r2, #0
        ADR     r3, error_buffer
        SWI     OS_ChangeEnvironment
        MOV     r0, #11
        ADR     r1, exited
        MOV     r2, #0
        MOV     r3, #0
        SWI     OS_ChangeEnvironment
        LDR     r4, next_line
        LDRB    r0, [r4]
        TEQ     r0, #0
        BEQ     finish
        MOV     r5, r4
10      LDRB    r0, [r5], #1
        SWI     OS_WriteC
        TEQ     r0, #10
        BNE     %B10
        STR     r5, next_line
        MOV     r0, r4
        SWI     OS_CLI
        B       next

exited  TEQP    pc, #0
        NOP
        ADR     r0, show_code
        SWI     OS_CLI
        B       next

failed  TEQP    pc, #0
        NOP
        SWI     OS_WriteS
        DCB     "Error &", 0
        LDR     r0, error_buffer + 4
        ADR     r1, number
        MOV     r2, #12
        SWI     OS_ConvertHex8
        SWI     OS_Write0
        SWI     OS_WriteI + ' '
        ADR     r0, error_buffer + 8
        SWI     OS_Write0
        SWI     OS_NewLine
        B       next

; The test looks for this loop.
finish  ADRL    r0, output
        LDR     r1, output_length
10      B       %B10

record  STMFD   sp!, {r1, r2}
        LDR     r1, output_length
        ADRL    r2, output
        CMP     r1, #output_size
        STRLOB  r0, [r2, r1]
        ADDLO   r1, r1, #1
        STR     r1, output_length
        CMP     r0, r0
        LDMFD   sp!, {r1, r2, pc}

        LTORG
next_line       DCD     0
output_length   DCD     0
number          %       12
script_name     DCB     "Script", 0
                ALIGN
select_disc     DCB     "Dir ADFS::0.$$", 0
                ALIGN
limit_slot      DCB     "WimpSlot -min 640K -max 640K", 0
                ALIGN
show_code       DCB     "Echo Exit <Sys$$ReturnCode>", 0
                ALIGN
error_buffer    %       256
script
output          EQU     script + script_size
