; time.h and locale.h.

        GET     ../client/client.s

        MACRO
        Format  $text
        Int     strftime, @buffer, 200, "$text", @block
        Text
        MEND

        MACRO
        Make    $second, $minute, $hour, $day, $month, $year
        Set     block, $second, $minute, $hour, $day, $month, $year
        Set     block + 24, 9, 9, -1
        Int     mktime, @block
        Words   @block, 9
        MEND

        Enter   cases
        Set     first, 0
        Str     ctime, @first
        Set     first, 700000000
        Str     ctime, @first
        Void    gmtime, @first
        Words   *result, 9
        Set     first, &F0000000
        Void    localtime, @first
        Words   *result, 9
        Set     first, -1
        Void    localtime, @first
        Words   *result, 9
        Make    0, 0, 0, 1, 0, 70
        Make    61, -1, 25, 31, 13, 95
        Make    0, 0, 0, 0, -1, 100
        Make    0, 0, 0, 1, 0, 69
        Make    0, 0, 0, 1, 2, 200
        Make    0, 0, 0, 1, 0, 207
        Make    9, 5, 0, 1, 0, 95
        Format  "'%I %p %U %W %j %w"
        Make    9, 5, 12, 31, 11, 96
        Format  "'%I %p %U %W %j %w"
        Make    9, 5, 15, 3, 8, 92
        Str     asctime, @block
        Format  "'%a %A %b %B"
        Format  "'%c|%x|%X|%Z|"
        Format  "'%d %H %I %j %m %M %p %S %U %w %W %y %Y %% %q"
        Int     strftime, @buffer, 4, '%Y, @block
        Int     strftime, @buffer, 5, '%Y, @block
        Bool    clock_is_small
        Bool    time_is_stored

        Str     setlocale, 31, 0
        Str     setlocale, 31, 'C
        Str     setlocale, 31, 'Nowhere
        Void    localeconv
        Keep    first
        BL      show_conventions
        Str     setlocale, 31, 'ISO8859-1
        Str     setlocale, 31, 0
        Str     setlocale, 2, 0
        BL      show_ctype
        Int     toupper, 233
        Str     setlocale, 31, '
        Str     setlocale, 31, 0
        Str     setlocale, 31, 'UK
        BL      show_ctype
        Int     toupper, 233
        Int     tolower, 201
        Format  "'%a %A %b %B|%c|%x|%X|%Z|%p"
        Void    localeconv
        Keep    first
        BL      show_conventions
        Str     setlocale, 2, 'C
        Str     setlocale, 31, 0
        Str     setlocale, 1, 0
        Int     toupper, 233
        Str     setlocale, 31, 'C
        Leave   0

        Enter   clock_is_small
        BL      clock
        CMP     r0, #1000
        MOVLO   r0, #1
        MOVHS   r0, #0
        Leave

        Enter   time_is_stored
        Do      time, @first
        Push    *first
        Push    *result
        LDMFD   $sp!, {r0, r1}
        SUBS    r1, r0, r1
        MOVNE   r0, #0
        Leave

        Enter   show_ctype
        ADRL    r2, statics
        LDR     r2, [r2]
        ADD     r2, r2, #&310
        MOV     r3, #32
        BL      show_words
        Leave

        Enter   show_conventions
        ADRL    r4, first
        LDR     r4, [r4]
        MOV     r5, #10
10      LDR     r0, [r4], #4
        BL      keep_result
        BL      show_string
        SUBS    r5, r5, #1
        BNE     %B10
        MOV     r2, r4
        MOV     r3, #8
        BL      show_bytes
        Leave
        Finish
