; What cases are written in. Each line calls an entry, and prints the call, its result and any errno.
;
; An argument is a number, 'text, ~a double, @an address or *the word at an address.

        MACRO
$label  Enter   $name
        DCB     "$name", 0
        ALIGN
        DCD     &FF000000 + ((:LEN: "$name" + 4) :AND: :NOT: 3)
$name   MOV     $ip, $sp
        STMFD   $sp!, {r4-r9, $fp, $ip, lr, pc}
        SUB     $fp, $ip, #4
        CMP     $sp, $sl
        BLLT    x_stack_overflow
        MEND

        MACRO
$label  Leave   $result
$label
        [ "$result" <> ""
        MOV     r0, #$result
        ]
        LDMDB   $fp, {r4-r9, $fp, $sp, pc}^
        MEND

        MACRO
$label  Say     $text
$label  BL      say
        DCB     "$text", 0
        ALIGN
        MEND

        MACRO
        Push    $a
        [ "$a" = ""
        MEXIT
        ]
        LCLS    kind
        LCLS    rest
kind    SETS    "$a" :LEFT: 1
rest    SETS    "$a" :RIGHT: (:LEN: "$a" - 1)
        [ kind = "'"
        ADR     r0, %F90 + 1
        B       %F91
90      DCB     "$a", 0
        ALIGN
91
        ELIF kind = "~"
        ADR     r0, %F90
        LDMIA   r0, {r0, r1}
        B       %F91
90      DCFD    $rest
91      STR     r1, [$sp, #-4]!
        ELIF kind = "@"
        ADRL    r0, $rest
        ELIF kind = "*"
        ADRL    r0, $rest
        LDR     r0, [r0]
        |
        LDR     r0, [pc]
        B       %F91
        DCD     $a
91
        ]
        STR     r0, [$sp, #-4]!
        MEND

; Calls an entry and prints nothing. R0 and R1 are left in `result`. It corrupts R9.
        MACRO
$label  Do      $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label  MOV     r9, $sp
        SUB     $sp, $sp, #16
        Push    "$h"
        Push    "$g"
        Push    "$f"
        Push    "$e"
        Push    "$d"
        Push    "$c"
        Push    "$b"
        Push    "$a"
        LDMFD   $sp!, {r0-r3}
        BL      $entry
        MOV     $sp, r9
        BL      keep_result
        MEND

        MACRO
        Case    $printer, $entry, $a, $b, $c, $d, $e, $f, $g, $h
        Do      $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        BL      show_call
        DCB     "$entry $a $b $c $d $e $f $g $h", 0
        ALIGN
        BL      $printer
        BL      end_case
        MEND

        MACRO                           ; no result
$label  Void    $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_nothing, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

        MACRO                           ; an integer
$label  Int     $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_integer, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

        MACRO                           ; true or false
$label  Bool    $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_truth, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

        MACRO                           ; a comparison
$label  Sign    $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_sign, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

        MACRO                           ; a quotient and a remainder
$label  Two     $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_pair, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

        MACRO                           ; a string
$label  Str     $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_string, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

        MACRO                           ; a pointer into `buffer`
$label  Ptr     $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_offset, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

        MACRO                           ; an error block
$label  Err     $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_error, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

        MACRO                           ; a double
$label  Dbl     $entry, $a, $b, $c, $d, $e, $f, $g, $h
$label
        Case    show_double, $entry, "$a", "$b", "$c", "$d", "$e", "$f", "$g", "$h"
        MEND

; Copies the last result to a variable.
        MACRO
        Keep    $variable
        Push    *result
        LDR     r0, [$sp], #4
        ADRL    r1, $variable
        STR     r0, [r1]
        MEND

; Stores values as words from an address.
        MACRO
        Set     $address, $a, $b, $c, $d, $e, $f
        [ "$a" <> ""
        Push    "$a"
        LDR     r0, [$sp], #4
        ADRL    r1, $address
        STR     r0, [r1]
        Set     $address + 4, "$b", "$c", "$d", "$e", "$f"
        ]
        MEND

        MACRO
        Dump    $printer, $address, $count
        Push    "$address"
        LDR     r2, [$sp], #4
        MOV     r3, #$count
        BL      $printer
        MEND

        MACRO
        Bytes   $address, $count
        Dump    show_bytes, "$address", $count
        MEND

        MACRO
        Words   $address, $count
        Dump    show_words, "$address", $count
        MEND

; Prints the string at `buffer`.
        MACRO
        Text
        ADRL    r2, buffer
        BL      show_text
        MEND

; sprintf, with what it wrote.
        MACRO
        Print   $a, $b, $c, $d, $e, $f, $g
        Case    show_printed, sprintf, @buffer, "$a", "$b", "$c", "$d", "$e", "$f", "$g"
        MEND
