; The entries that came after APCS-A, under which RISC OS does not have them.

        GET     ../client/client.s

        Enter   cases
        Set     block, 145, 3
        Err     _kernel_swi_c, OS_Byte, @block, @block+64, @first
        Bool    load_first
        Err     _kernel_swi_c, OS_ReadEscapeState, @block, @block+64, @first
        Bool    load_first
        Err     _swix, OS_ConvertInteger4, 7 + (1 << 29), -77, @buffer, 20, @first
        Text
        Words   @first, 1
        Int     _swi, OS_ReadUnsigned, 3 + (2 << 16), 16, 'ff
        Err     _swix, OS_ReadUnsigned, 3, 10, 'zz
        Err     _swix, OS_Byte, 3 + (1 << 21), 145, 3, @first
        Push    *first
        LDR     r0, [$sp], #4
        AND     r0, r0, #&30000000
        BL      put_word
        BL      end_case
        Err     _swix, OS_Write0, &800, &636261
        Bool    tmpnam, 0
        Int     _kernel_escape_seen
        Int     _kernel_irqs_disabled
        Do      _clib_version
        Bytes   *result, 20
        Leave   0

load_first ADRL    r0, first
        LDR     r0, [r0]
        MOVS    pc, lr
        Finish
