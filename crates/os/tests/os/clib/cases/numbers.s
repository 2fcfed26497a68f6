; Numbers from text, random numbers, and multibyte characters.

        GET     ../client/client.s

        MACRO
        Parse   $kind, $entry, $text, $base
        Do      strcpy, @buffer, "$text"
        Text
        $kind   $entry, @buffer, @first, $base
        Set     result, *first
        BL      show_offset
        BL      end_case
        MEND

        Enter   cases
        Int     atoi, "'  -42x"
        Int     atoi, '99999999999
        Int     atol, '+017
        Dbl     atof, '1.5e3x
        Dbl     atof, '1e999
        Parse   Int, strtol, "' \t-123abc", 10
        Parse   Int, strtol, '0x1fZ, 0
        Parse   Int, strtol, '0X1f, 16
        Parse   Int, strtol, '0x, 16
        Parse   Int, strtol, '0xg, 0
        Parse   Int, strtol, '0779, 0
        Parse   Int, strtol, '0, 0
        Parse   Int, strtol, 'Zz, 36
        Parse   Int, strtol, "' x", 10
        Parse   Int, strtol, '-, 10
        Parse   Int, strtol, "'- 1", 10
        Parse   Int, strtol, '-+1, 10
        Parse   Int, strtol, '2147483647, 10
        Parse   Int, strtol, '2147483648, 10
        Parse   Int, strtol, '-2147483648, 10
        Parse   Int, strtol, '-2147483649, 10
        Parse   Int, strtol, '99999999999999999999999, 10
        Parse   Int, strtol, '101, 1
        Parse   Int, strtol, '101, 37
        Parse   Int, strtoul, '4294967295, 10
        Parse   Int, strtoul, '4294967296, 10
        Parse   Int, strtoul, '-1, 10
        Parse   Int, strtoul, '+7, 10
        Parse   Dbl, strtod, "' -1.25e+2x"
        Parse   Dbl, strtod, '.5
        Parse   Dbl, strtod, '5.
        Parse   Dbl, strtod, '.
        Parse   Dbl, strtod, '1e
        Parse   Dbl, strtod, '1e+x
        Parse   Dbl, strtod, '-0
        Parse   Dbl, strtod, '0.1
        Parse   Dbl, strtod, '3.14159265358979323846264338
        Parse   Dbl, strtod, '1.7976931348623157e308
        Parse   Dbl, strtod, '1e999
        Parse   Dbl, strtod, '1e-307
        Parse   Dbl, strtod, '-1e-999
        Parse   Dbl, strtod, '0e999999999999
        Parse   Dbl, strtod, 'inf
        Parse   Dbl, strtod, '0x10
        Int     rand
        Int     rand
        Int     rand
        Void    srand, 1
        Int     rand
        Int     rand
        Void    srand, 0
        Int     rand
        Int     rand
        Void    srand, 12345
        Int     rand
        Int     rand
        Int     mblen, 0, 1
        Int     mblen, ', 1
        Int     mblen, 'a, 0
        Int     mblen, 'ab, 2
        Int     mbtowc, @block, '\xE9, 1
        Words   @block, 1
        Int     mbtowc, @block, ', 1
        Words   @block, 1
        Int     mbtowc, 0, 'a, 1
        Int     wctomb, @buffer, 65
        Int     wctomb, @buffer+1, 300
        Int     wctomb, 0, 65
        Bytes   @buffer, 2
        Set     block, 1, 2, 3, 4, 5
        Int     mbstowcs, @block, 'abc, 9
        Words   @block, 5
        Int     wcstombs, @buffer, @block, 2
        Bytes   @buffer, 4
        Int     wcstombs, @buffer, @block, 9
        Bytes   @buffer, 4
        Int     mbstowcs, @block, 'xyz, 2
        Words   @block, 4
        Set     block, 65, 300, 0
        Int     wcstombs, @buffer, @block, 9
        Void    _stfp, ~-123.456, @block
        Words   @block, 3
        Dbl     _ldfp, @block
        Leave   0
        Finish
