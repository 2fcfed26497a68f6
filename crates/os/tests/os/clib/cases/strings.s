; string.h, ctype.h and the arithmetic that compilers call on.

        GET     ../client/client.s

        Enter   cases
        Int     strlen, '
        Int     strlen, "'hello, world"
        Ptr     strcpy, @buffer, 'abcdefghijklmnopqrstuvwxyz0123456789
        Ptr     strcat, @buffer, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ
        Ptr     strncat, @buffer, '+-*/, 2
        Ptr     strncat, @buffer, '!, 9
        Ptr     strncat, @buffer, '?, 0
        Text
        Ptr     memmove, @buffer+1, @buffer, 40
        Text
        Ptr     memmove, @buffer, @buffer+4, 45
        Text
        Ptr     memmove, @buffer+8, @buffer, 50
        Text
        Ptr     memmove, @buffer+1, @buffer+7, 51
        Text
        Ptr     memmove, @buffer+7, @buffer+3, 39
        Text
        Ptr     memcpy, @buffer+2, '0123456789012345678901234567890123456789, 37
        Ptr     memcpy, @buffer, 'x, 0
        Text
        Ptr     memset, @buffer+1, 256+46, 42
        Text
        Void    _memset, @buffer+4, &41424344, 24
        Void    _memcpy, @buffer+32, @buffer, 20
        Text
        Ptr     strncpy, @buffer, 'ab, 5
        Ptr     strncpy, @buffer+6, 'uvwxyz, 3
        Bytes   @buffer, 12
        Int     strcmp, 'abc, 'abc
        Int     strcmp, 'abc, 'abf
        Int     strcmp, 'abc, 'ab
        Int     strcmp, '\xE9, 'a
        Int     strncmp, 'abc, 'abf, 2
        Int     strncmp, 'abc, 'abf, 3
        Int     strncmp, 'ab, 'ab, 9
        Int     strncmp, 'a, 'b, 0
        Int     memcmp, 'abc, 'abg, 3
        Int     memcmp, '\xE9, 'a, 1
        Int     memcmp, 'a, 'b, 0
        Int     strcoll, 'a, 'B
        Int     strcoll, 'a, 'a
        Int     strxfrm, @buffer, 'Hello, 20
        Text
        Int     strxfrm, @buffer, 'abcdefg, 3
        Text
        Int     strxfrm, 0, 'abc, 0
        Void    strcpy, @buffer, "'one, two;;three"
        Ptr     strchr, @buffer, 116
        Ptr     strchr, @buffer, 256+116
        Ptr     strchr, @buffer, 0
        Ptr     strchr, @buffer, 122
        Ptr     strrchr, @buffer, 116
        Ptr     strrchr, @buffer, 0
        Ptr     strrchr, @buffer, 122
        Ptr     memchr, @buffer, 116, 5
        Ptr     memchr, @buffer, 256+116, 6
        Int     strspn, @buffer, 'eno
        Int     strspn, @buffer, '
        Int     strcspn, @buffer, 'wt
        Int     strcspn, @buffer, 'z
        Ptr     strpbrk, @buffer, 'wt
        Ptr     strpbrk, @buffer, 'z
        Ptr     strstr, @buffer, 'thr
        Ptr     strstr, @buffer, '
        Ptr     strstr, @buffer, 'threes
        Str     strtok, @buffer, "', "
        Str     strtok, 0, "'; "
        Str     strtok, 0, "';"
        Str     strtok, 0, "';"
        Str     strtok, 0, "';"
        Str     strerror, 0
        Str     strerror, 1
        Str     strerror, 2
        Str     strerror, 3
        Str     strerror, 4
        Str     strerror, -1

        Int     isalnum, 55
        Int     isalnum, 95
        Int     isalpha, 65
        Int     isalpha, 233
        Int     iscntrl, 127
        Int     iscntrl, -1
        Int     isdigit, 57
        Int     isgraph, 32
        Int     isgraph, 33
        Int     islower, 97
        Int     isprint, 32
        Int     isprint, 10
        Int     ispunct, 126
        Int     isspace, 11
        Int     isupper, 90
        Int     isxdigit, 102
        Int     isxdigit, 53
        Int     isxdigit, 103
        Int     tolower, 65
        Int     tolower, 91
        Int     tolower, -1
        Int     toupper, 122
        Int     toupper, 233
        ADRL    r2, statics
        LDR     r2, [r2]
        ADD     r2, r2, #&28C
        MOV     r3, #67
        BL      show_words

        Two     x_divide, 7, 100
        Two     x_divide, -7, 100
        Two     x_divide, 7, -100
        Two     x_divide, -7, -100
        Two     x_divide, 1, &80000000
        Two     x_divide, -1, &80000000
        Two     x_divide, &80000000, 5
        Two     x_udivide, 7, -1
        Two     x_udivide, &80000001, -1
        Two     x_udivide, 1, -1
        Two     x_udivide, 9, 0
        Int     x_remainder, 7, -100
        Int     x_uremainder, 7, -100
        Int     x_multiply, -7, 100001
        Void    x_divtest, 1
        Two     _kernel_udiv, 1000, 123456789
        Int     _kernel_urem, 1000, 123456789
        Two     _kernel_udiv10, -1
        Two     _kernel_udiv10, 9
        Two     _kernel_sdiv, -1000, 123456789
        Int     _kernel_srem, 1000, -123456789
        Two     _kernel_sdiv10, -12345
        Two     _kernel_sdiv10, &80000000
        Int     abs, -5
        Int     labs, 5
        Void    div, @block, -100, 7
        Void    ldiv, @block+8, 100, -7
        Words   @block, 4
        Leave   0
        Finish
