; ctype.h, and the functions that do what stdio.h's macros do.

$C.isalnum
        MOV     r1, #&38
        B       $C.classify
$C.isalpha
        MOV     r1, #&18
        B       $C.classify
$C.iscntrl
        MOV     r1, #&40
        B       $C.classify
$C.isdigit
        MOV     r1, #&20
        B       $C.classify
$C.isgraph
        MOV     r1, #&3A
        B       $C.classify
$C.islower
        MOV     r1, #&08
        B       $C.classify
$C.isprint
        MOV     r1, #&3E
        B       $C.classify
$C.ispunct
        MOV     r1, #&02
        B       $C.classify
$C.isspace
        MOV     r1, #&01
        B       $C.classify
$C.isupper
        MOV     r1, #&10
        B       $C.classify
$C.isxdigit
        MOV     r1, #&A0
$C.classify
        LDR     r2, [$sl, #clib_statics]
        ADD     r2, r2, r0
        LDRB    r0, [r2, #clib_ctype]
        AND     r0, r0, r1
        MOVS    pc, lr

; Beyond ASCII it depends on the locale: R1 says whether a capital is wanted.
$C.tolower
        SUB     r1, r0, #'A'
        CMP     r1, #26
        ADDLO   r0, r0, #'a' - 'A'
        MOV     r1, #0
        B       %F10
$C.toupper
        SUB     r1, r0, #'a'
        CMP     r1, #26
        SUBLO   r0, r0, #'a' - 'A'
        MOV     r1, #1
10      CMP     r0, #128
        MOVLTS  pc, lr
        B       $C.change_case

; A stream starts with a pointer, the count of bytes to read there, the count to write there, and its flags.
$C.getchar
        LDR     r0, [$sl, #clib_statics]
        ADD     r0, r0, #clib_stdin
$C.getc
$C.fgetc
        LDMIA   r0, {r1, r2}
        SUBS    r2, r2, #1
        BLT     $C.__filbuf
        LDRB    r3, [r1], #1
        STMIA   r0, {r1, r2}
        MOV     r0, r3
        MOVS    pc, lr

$C.putchar
        LDR     r1, [$sl, #clib_statics]
        ADD     r1, r1, #clib_stdout
$C.putc
$C.fputc
        LDR     r2, [r1, #8]
        SUBS    r2, r2, #1
        BLT     $C.__flsbuf
        STR     r2, [r1, #8]
        LDR     r2, [r1]
        STRB    r0, [r2], #1
        STR     r2, [r1]
        AND     r0, r0, #255
        MOVS    pc, lr

$C.feof
        LDR     r0, [r0, #12]
        AND     r0, r0, #&40
        MOVS    pc, lr

$C.ferror
        LDR     r0, [r0, #12]
        AND     r0, r0, #&80
        MOVS    pc, lr

$C.clearerr
        LDR     r1, [r0, #12]
        BIC     r1, r1, #&C0
        STR     r1, [r0, #12]
        MOVS    pc, lr
