; Prints results without the library's help. These keep R4 to R9.

        MACRO
$label  Save
$label  STMFD   $sp!, {r4, lr}
        MEND

        MACRO
$label  Return  $condition
$label  LDM$condition.FD $sp!, {r4, pc}^
        MEND

keep_result
        ADR     r2, result
        STMIA   r2, {r0, r1}
        MOVS    pc, lr

; The line that follows the call.
say     BIC     r0, lr, #&FC000003
        SWI     XOS_Write0
        ADD     r1, r0, #3
        SWI     XOS_NewLine
        BIC     pc, r1, #3

; The text that follows the call, less its trailing spaces.
show_call
        BIC     r2, lr, #&FC000003
        MOV     r3, r2
10      LDRB    r0, [r3], #1
        TEQ     r0, #0
        BNE     %B10
        ADD     r0, r3, #3
        BIC     lr, r0, #3
        SUB     r3, r3, #1
20      LDRB    r0, [r3, #-1]!
        TEQ     r0, #' '
        BEQ     %B20
        SUB     r3, r3, r2
        ADD     r3, r3, #1

; R3 bytes at R2, with any odd one in hexadecimal.
put_bytes
        STMFD   $sp!, {r4, lr}
        MOV     r4, r2
10      SUBS    r3, r3, #1
        LDMMIFD $sp!, {r4, pc}
        LDRB    r0, [r4], #1
        SUB     r1, r0, #' '
        CMP     r1, #127 - ' '
        BHS     %F20
        SWI     XOS_WriteC
        B       %B10
20      SWI     XOS_WriteI + '\\'
        ADR     r1, digits
        MOV     r2, #16
        SWI     XOS_ConvertHex2
        SWI     XOS_Write0
        B       %B10

put_string
        MOV     r3, #0
10      LDRB    r0, [r2, r3]
        TEQ     r0, #0
        ADDNE   r3, r3, #1
        BNE     %B10
        B       put_bytes

put_integer
        Save
        SWI     XOS_WriteI + ' '
        ADR     r1, digits
        MOV     r2, #16
        SWI     XOS_ConvertInteger4
        SWI     XOS_Write0
        Return

put_word
        Save
        SWI     XOS_WriteI + ' '
        ADR     r1, digits
        MOV     r2, #16
        SWI     XOS_ConvertHex8
        SWI     XOS_Write0
        Return

put_equals
        Save
        SWI     XOS_WriteS
        DCB     " =>", 0
        LDR     r0, result
        Return

show_nothing
        MOVS    pc, lr

show_integer
        Save
        BL      put_equals
last_integer
        BL      put_integer
        Return

show_truth
        Save
        BL      put_equals
        TEQ     r0, #0
        MOVNE   r0, #1
        B       last_integer

show_sign
        Save
        BL      put_equals
        CMP     r0, #0
        MOVGT   r0, #1
        MVNLT   r0, #0
        B       last_integer

show_pair
        Save
        BL      show_integer
        LDR     r0, result + 4
        B       last_integer

show_offset
        Save
        BL      put_equals
        TEQ     r0, #0
        BEQ     null
        ADR     r1, buffer
        SUB     r0, r0, r1
        B       last_integer

show_error
        Save
        BL      put_equals
        MOVS    r4, r0
        BEQ     null
        LDR     r0, [r4], #4
        BL      put_word
        B       last_string

show_printed
        Save
        BL      show_integer
        ADR     r4, buffer
        B       last_string

show_string
        Save
        BL      put_equals
        MOVS    r4, r0
        BEQ     null
last_string
        SWI     XOS_WriteS
        DCB     " \"", 0
        MOV     r2, r4
        BL      put_string
        SWI     XOS_WriteI + '"'
        Return
null    SWI     XOS_WriteS
        DCB     " NULL", 0
        Return

show_double
        Save
        STFD    f0, result
        BL      put_equals
        BL      put_word
        LDR     r0, result + 4
        BL      put_word
        Return

end_case
        Save
        LDR     r1, statics
        LDR     r4, [r1]
        MOV     r0, #0
        STR     r0, [r1]
        TEQ     r4, #0
        BEQ     end_line
        SWI     XOS_WriteS
        DCB     ", errno", 0
        MOV     r0, r4
        BL      put_integer
end_line
        SWI     XOS_NewLine
        Return

show_text
        Save
        SWI     XOS_WriteI + ' '
        BL      put_string
        B       end_line

show_bytes
        Save
        SWI     XOS_WriteI + ' '
        BL      put_bytes
        B       end_line

show_words
        Save
        MOV     r4, r2
10      LDR     r0, [r4], #4
        BL      put_word
        SUBS    r3, r3, #1
        BNE     %B10
        B       end_line

digits  %       16
result  DCD     0, 0
; Where the ANSI chunk's static data is, and three streams in it.
statics DCD     0
stdin   DCD     0
stdout  DCD     0
stderr  DCD     0
; For the cases to use.
first   DCD     0
second  DCD     0
third   DCD     0
buffer  %       512
block   %       256
