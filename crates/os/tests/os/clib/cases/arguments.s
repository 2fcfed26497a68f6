; Prints its arguments, and copies a line of input if the first is "copy".

        GET     ../client/client.s

        Enter   cases
        MOV     r4, r1
        LDR     r5, [r1, #4]
        CMP     r0, #1
        ADDHI   r4, r4, #4              ; its own name is shown only when it is alone
        BL      put_integer
10      LDR     r0, [r4], #4
        MOV     r6, r0
        BL      keep_result
        BL      show_string
        TEQ     r6, #0
        BNE     %B10
        BL      end_case
        MOVS    r0, r5
        BEQ     %F20
        ADR     r1, copy
        BL      strcmp
        TEQ     r0, #0
        BNE     %F20
        Do      fgets, @buffer, 80, *stdin
        Do      printf, "'out %s", @buffer
        Do      fprintf, *stderr, "'err\n"
20      Leave   0
copy    DCB     "copy", 0
        ALIGN
        Finish
