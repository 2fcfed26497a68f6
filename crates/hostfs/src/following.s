; Following the program that the card starts: its end, its output and its input. following.rs is the card's side.
;
; These requests take no r12, and leave r10 zero unless they say otherwise.

REQUEST_WILL_BOOT       EQU 16
REQUEST_START           EQU 17
REQUEST_SERVICE         EQU 18
REQUEST_C_LIBRARY       EQU 19
REQUEST_EXITING         EQU 20
REQUEST_EXITED          EQU 21
REQUEST_FAILED          EQU 22
REQUEST_TASKS           EQU 23
REQUEST_WRITE           EQU 24
REQUEST_MAY_READ        EQU 25
REQUEST_PREPARE         EQU 26
REQUEST_READ            EQU 27

WANTS_OUTPUT            EQU 1 << 0      ; In the answer to REQUEST_START
WANTS_CONSOLE           EQU 1 << 1
READ_KEY                EQU 0           ; In r4, for the requests about reading
READ_INKEY              EQU 1
READ_LINE               EQU 2

WrchV                   EQU 3
RdchV                   EQU 4
CLIV                    EQU 5
ReadLineV               EQU &0E
ERROR_HANDLER           EQU 6
EXIT_HANDLER            EQU 11
EXCEPTION_REGISTERS     EQU 13
BYTE_IS_END_OF_FILE     EQU 127
BYTE_INKEY              EQU 129
BYTE_READ_MODE          EQU 135
BYTE_EXAMINE_BUFFER     EQU 152
BYTE_EXEC_HANDLE        EQU 198
BYTE_PAGED_LINES        EQU 217
VDU_SELECT_MODE         EQU 22
MODULE_CLAIM            EQU 6
MODULE_LOOK_UP          EQU 18
VARIABLE_AS_TEXT        EQU 3
SWI_VECTOR              EQU 8
RETURN_CODE_SIZE        EQU 12

        MACRO
$label  Ask     $request
$label  MOV     r11, #PODULE
        MOV     r10, #$request
        STRB    r10, [r11]
        MEND

; Copies the resident part into a block that is never freed, since a program may kill or move this module.
make_resident
        STMFD   sp!, {r0-r3, lr}
        MOV     r0, #MODULE_CLAIM
        MOV     r3, #resident_end - resident
        SWI     XOS_Module
        MOVVS   r2, #0
        STR     r2, [r12, #RESIDENT]
        LDMVSFD sp!, {r0-r3, pc}^
        ADRL    r1, resident
10      SUBS    r3, r3, #4
        LDR     r0, [r1, r3]
        STR     r0, [r2, r3]
        BNE     %B10
        LDMFD   sp!, {r0-r3, pc}^

; On CLIV for one call: the Wimp has made the program's task, and has given it its handlers.
first_command
        STMFD   sp!, {r0-r2, lr}
        MOV     r0, #CLIV
        ADR     r1, first_command
        MOV     r2, r12
        SWI     XOS_Release
        BL      follow
        LDMFD   sp!, {r0-r2, pc}^

follow_boot
        STMFD   sp!, {r10, r11, lr}
        Ask     REQUEST_WILL_BOOT       ; r10 := whether the program is a disc's boot
        TEQ     r10, #0
        BLNE    follow
        LDMFD   sp!, {r10, r11, pc}^

; Puts our handlers in front of those that are there, with the same r12 and buffer.
follow  STMFD   sp!, {r0-r6, r10, r11, lr}
        LDR     r5, [r12, #RESIDENT]
        TEQ     r5, #0
        BEQ     %F10
        MOV     r0, #EXIT_HANDLER
        ADD     r1, r5, #exit_handler - resident
        MOV     r2, #0
        MOV     r3, #0
        SWI     XOS_ChangeEnvironment
        STR     r1, [r5, #next_exit_handler - resident]
        MOV     r0, #ERROR_HANDLER
        ADD     r1, r5, #error_handler - resident
        MOV     r2, #0
        MOV     r3, #0
        SWI     XOS_ChangeEnvironment
        STR     r1, [r5, #next_error_handler - resident]
        STR     r3, [r5, #error_buffer - resident]

        ADD     r0, r5, #before_exit - resident
        Ask     REQUEST_START           ; r10 := what the card wants
        TST     r10, #WANTS_CONSOLE
        BLNE    take_console
        TST     r10, #WANTS_OUTPUT
        MOV     r0, #WrchV
        ADD     r1, r5, #write_character - resident
        MOV     r2, #0
        SWINE   XOS_Claim
10      LDMFD   sp!, {r0-r6, r10, r11, pc}^

; The whole screen scrolls far faster than the Wimp's command window, and does not wait for a key at the end.
take_console
        STMFD   sp!, {lr}
        MVN     r0, #0
        SWI     XWimp_CommandWindow
        MOV     r0, #BYTE_READ_MODE
        SWI     XOS_Byte
        SWI     XOS_WriteI + VDU_SELECT_MODE
        MOV     r0, r2
        SWI     XOS_WriteC
        MOV     r2, #0
        MOV     r0, #RdchV
        ADD     r1, r5, #read_character - resident
        SWI     XOS_Claim
        MOV     r0, #ReadLineV
        ADD     r1, r5, #read_line - resident
        SWI     XOS_Claim
        MOV     r0, #ByteV
        ADD     r1, r5, #read_inkey - resident
        SWI     XOS_Claim
        LDMFD   sp!, {pc}^

; Service_Error, Service_NewApplication or Service_WimpReportError.
pass_on_service
        STMFD   sp!, {r0-r5, r10, r11, lr}
        TEQ     r1, #Service_Error
        BNE     %F10
        MOV     r0, #EXCEPTION_REGISTERS
        MOV     r1, #0
        SWI     XOS_ChangeEnvironment
        MOV     r2, r1
        LDMFD   sp, {r0, r1}
10      Ask     REQUEST_SERVICE         ; r10 := whether the card wants to know where the C library is now
        TEQ     r10, #0
        LDMEQFD sp!, {r0-r5, r10, r11, pc}^
        MOV     r0, #MODULE_LOOK_UP
        ADR     r1, c_library
        SWI     XOS_Module
        MOVVS   r3, #0
        Ask     REQUEST_C_LIBRARY
        LDMFD   sp!, {r0-r5, r10, r11, pc}^

c_library
        DCB     "SharedCLibrary", 0
        ALIGN

; ---- The resident part, which runs only as a copy

resident
next_exit_handler       DCD     0
next_error_handler      DCD     0
error_buffer            DCD     0
return_code             DCD     0, 0, 0
return_code_name        DCB     "Sys$ReturnCode", 0
        ALIGN

; The card sends the processor here from the SWI vector, because OS_Exit is about to overwrite the variable.
before_exit
        STMFD   sp!, {r0-r4, r10, r11, lr}
        ADR     r0, return_code_name
        ADR     r1, return_code
        MOV     r2, #RETURN_CODE_SIZE
        MOV     r3, #0
        MOV     r4, #VARIABLE_AS_TEXT
        SWI     XOS_ReadVarVal
        MOVVC   r4, r2
        MOVVS   r4, #0
        ADR     r3, return_code
        LDMFD   sp, {r0-r2}
        LDR     lr, [sp, #7 * 4]
        Ask     REQUEST_EXITING         ; r0 to r2 and r14 are OS_Exit's; r3 and r4 are the variable's text
        LDMFD   sp!, {r0-r4, r10, r11, lr}
        MOV     pc, #SWI_VECTOR

exit_handler
        SWI     XOS_EnterOS
        STMFD   sp!, {r10, r11}
        Ask     REQUEST_EXITED
        LDMFD   sp!, {r10, r11}
        TEQP    pc, #0
        MOV     r0, r0
        LDR     pc, next_exit_handler

error_handler
        SWI     XOS_EnterOS
        STMFD   sp!, {r0, r10, r11}
        LDR     r0, error_buffer
        ADD     r0, r0, #4
        Ask     REQUEST_FAILED
        LDMFD   sp!, {r0, r10, r11}
        TEQP    pc, #0
        MOV     r0, r0
        LDR     pc, next_error_handler

write_character
        STMFD   sp!, {r0-r2, r10, r11, lr}
        Ask     REQUEST_WRITE           ; r10 := whether paged mode is to be kept from waiting
        TEQ     r10, #0
        MOVNE   r0, #BYTE_PAGED_LINES
        MOVNE   r1, #0
        MOVNE   r2, #0
        SWINE   XOS_Byte
        LDMFD   sp!, {r0-r2, r10, r11, pc}^

read_inkey
        TEQ     r0, #BYTE_INKEY
        MOVNES  pc, lr
        STMFD   sp!, {r4, r10, r11, lr}
        MOV     r4, #READ_INKEY
        B       read
read_line
        STMFD   sp!, {r4, r10, r11, lr}
        MOV     r4, #READ_LINE
        B       read
read_character
        STMFD   sp!, {r4, r10, r11, lr}
        MOV     r4, #READ_KEY
read    Ask     REQUEST_MAY_READ        ; r10 := whether the caller has the host's input for its keyboard
        TEQ     r10, #0
        BLNE    test_for_host
        LDMEQFD sp!, {r4, r10, r11, pc}^
        Ask     REQUEST_PREPARE
        Ask     REQUEST_READ            ; r10 := whether the call has been answered, in r0 to r2
        TEQ     r10, #0
        LDMEQFD sp!, {r4, r10, r11, pc}^
        CMN     r0, #0                  ; No Escape, and no error
        LDMFD   sp!, {r4, r10, r11, lr}
        LDMFD   sp!, {pc}

; NE unless something comes before the host's input: Escape, a key, or a file that stands in for the keyboard.
test_for_host
        STMFD   sp!, {r0-r2, lr}
        SWI     XOS_ReadEscapeState
        BCS     %F20
        MOV     r0, #BYTE_EXAMINE_BUFFER
        MOV     r1, #0
        SWI     XOS_Byte
        BCC     %F20
        MVN     r0, #0
        MVN     r1, #0
        SWI     XOS_ChangeRedirection
        MOVS    r1, r0
        MOVEQ   r0, #BYTE_EXEC_HANDLE
        MOVEQ   r2, #&FF
        SWIEQ   XOS_Byte
        TEQ     r1, #0
        MOVEQ   r1, #1
        MOVNE   r0, #BYTE_IS_END_OF_FILE
        SWINE   XOS_Byte
        TEQ     r1, #0
        LDMFD   sp!, {r0-r2, pc}
20      TEQ     r0, r0
        LDMFD   sp!, {r0-r2, pc}
resident_end
