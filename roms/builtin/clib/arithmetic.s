; Integer arithmetic. A division takes R0 = the divisor and R1 = the dividend, and gives the quotient and the remainder.

$C.x_udivide
$C._kernel_udiv
        MOVS    r2, r0
        BEQ     $C.divide_by_zero
        MOV     r3, #0
; R3 has the quotient's sign in bit 31 and the remainder's in bit 30, and counts groups of four bits below them.
$C.divide_magnitudes
        MOV     r0, #0
10      CMP     r2, r1, LSR #4
        MOVLS   r2, r2, LSL #4
        ADDLS   r3, r3, #1
        BLS     %B10
20      RSBS    $ip, r2, r1, LSR #3
        SUBHS   r1, r1, r2, LSL #3
        ADC     r0, r0, r0
        RSBS    $ip, r2, r1, LSR #2
        SUBHS   r1, r1, r2, LSL #2
        ADC     r0, r0, r0
        RSBS    $ip, r2, r1, LSR #1
        SUBHS   r1, r1, r2, LSL #1
        ADC     r0, r0, r0
        CMP     r1, r2
        SUBHS   r1, r1, r2
        ADC     r0, r0, r0
        TST     r3, #15
        SUBNE   r3, r3, #1
        MOVNE   r2, r2, LSR #4
        BNE     %B20
        MOVS    r3, r3, LSL #1
        RSBCS   r0, r0, #0
        RSBMI   r1, r1, #0
        MOVS    pc, lr

$C.x_divide
$C._kernel_sdiv
        MOVS    r2, r0
        BEQ     $C.divide_by_zero
        RSBMI   r2, r2, #0
        AND     r3, r0, #1 << 31
        TEQ     r1, #0
        RSBMI   r1, r1, #0
        EORMI   r3, r3, #3 << 30
        B       $C.divide_magnitudes

$C.x_uremainder
$C._kernel_urem
        TEQ     r0, #0
        BEQ     $C.divide_by_zero
        STR     lr, [$sp, #-4]!
        BL      $C.x_udivide
        MOV     r0, r1
        LDMFD   $sp!, {pc}^

$C.x_remainder
$C._kernel_srem
        TEQ     r0, #0
        BEQ     $C.divide_by_zero
        STR     lr, [$sp, #-4]!
        BL      $C.x_divide
        MOV     r0, r1
        LDMFD   $sp!, {pc}^

$C.x_divtest
        TEQ     r0, #0
        MOVNES  pc, lr
        B       $C.divide_by_zero

; R0 = the dividend. A tenth is 0.8 / 8, and 0.8 is 0.110011... in binary; the estimate may be one short.
$C._kernel_udiv10
        MOV     r3, #0
        B       %F10
$C._kernel_sdiv10
        MOVS    r3, r0
        RSBMI   r0, r0, #0
10      SUB     r1, r0, #10
        SUB     r0, r0, r0, LSR #2
        ADD     r0, r0, r0, LSR #4
        ADD     r0, r0, r0, LSR #8
        ADD     r0, r0, r0, LSR #16
        MOV     r0, r0, LSR #3
        ADD     r2, r0, r0, LSL #2
        SUBS    r1, r1, r2, LSL #1
        ADDPL   r0, r0, #1
        ADDMI   r1, r1, #10
        TEQ     r3, #0
        RSBMI   r0, r0, #0
        RSBMI   r1, r1, #0
        MOVS    pc, lr

$C.x_multiply
        MUL     r0, r1, r0
        MOVS    pc, lr

$C.abs
$C.labs
        TEQ     r0, #0
        RSBMI   r0, r0, #0
        MOVS    pc, lr

; R0 = where the result goes.
$C.div
$C.ldiv
        TEQ     r2, #0
        BEQ     $C.divide_by_zero
        STMFD   $sp!, {r0, lr}
        MOV     r0, r2
        BL      $C.x_divide
        LDR     r2, [$sp]
        STMIA   r2, {r0, r1}
        LDMFD   $sp!, {r0, pc}^

; Each number is the sum of the 23rd and the 54th before it. The table is a ring that runs from the newest to the oldest.
$C.rand
        LDR     $ip, [$sl, #clib_statics]
        LDR     r1, [$ip, #clib_random_index]
        SUBS    r1, r1, #1
        MOVMI   r1, #53
        STR     r1, [$ip, #clib_random_index]
        SUBS    r2, r1, #54 - 23
        ADDMI   r2, r2, #54
        ADD     r1, $ip, r1, LSL #2
        ADD     r2, $ip, r2, LSL #2
        LDR     r0, [r1, #clib_random_table]
        LDR     r2, [r2, #clib_random_table]
        ADD     r0, r0, r2
        STR     r0, [r1, #clib_random_table]
        BIC     r0, r0, #1 << 31
        MOVS    pc, lr

$C.fabs
        BIC     r0, r0, #1 << 31
        STMFD   $sp!, {r0, r1}
        LDFD    f0, [$sp], #8
        MOVS    pc, lr

; To and from packed decimal.
$C._stfp
        STMFD   $sp!, {r0, r1}
        LDFD    f0, [$sp], #8
        STFP    f0, [r2]
        MOVS    pc, lr

$C._ldfp
        LDFP    f0, [r0]
        MVFD    f0, f0
        MOVS    pc, lr
