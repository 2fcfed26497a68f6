; qsort and bsearch.

        GET     ../client/client.s

        Enter   cases
        Set     block, 5, -3, 9, 0, 7, 7
        Set     block + 24, 100, -50, 2, 1, 8, 3
        Set     block + 48, 44, 43, 42, 41, 40, 6
        Void    qsort, @block, 18, 4, @compare_words
        Words   @block, 18
        Set     first, 41
        Void    bsearch, @first, @block, 18, 4, @compare_words
        Words   *result, 1
        Set     first, 4
        Bool    bsearch, @first, @block, 18, 4, @compare_words
        Bool    bsearch, @first, @block, 0, 4, @compare_words
        Void    strcpy, @buffer, "'pq ab zz mn aa cd "
        Void    qsort, @buffer, 6, 3, @compare_bytes
        Void    qsort, @buffer, 0, 3, @compare_bytes
        Text
        Void    strcpy, @buffer, 'b1a1b2c1a2b3a3c2b4a4c3a5b5c4a6b6c5c6a7b7
        Void    qsort, @buffer, 20, 2, @compare_bytes
        Text
        Void    strcpy, @buffer, 'a1a2a3a4a5a6a7a8
        Ptr     bsearch, 'a, @buffer, 8, 2, @compare_bytes
        Ptr     bsearch, 'a, @buffer, 2, 2, @compare_bytes
        Leave   0

compare_words LDR     r0, [r0]
        LDR     r1, [r1]
        SUB     r0, r0, r1
        MOVS    pc, lr

compare_bytes LDRB    r0, [r0]
        LDRB    r1, [r1]
        SUB     r0, r0, r1
        MOVS    pc, lr
        Finish
