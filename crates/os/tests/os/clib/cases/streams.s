; stdio.h's streams.

        GET     ../client/client.s

; A stream's counts and flags, which the header's macros read.
        MACRO
        State   $stream
        ADRL    r2, $stream
        LDR     r2, [r2]
        LDMIB   r2, {r0, r1, r3}
        BIC     r1, r1, r1, ASR #31     ; any negative count means none
        AND     r3, r3, #&C7
        ADRL    r2, block + 128
        STMIA   r2, {r0, r1, r3}
        MOV     r3, #3
        BL      show_words
        MEND

        MACRO
        Open    $name, $mode
        Bool    fopen, "$name", "$mode"
        Keep    first
        MEND

        MACRO
        Type    $name
        Do      fopen, "$name", 'rb
        Keep    third
        Do      memset, @buffer, 0, 80
        Int     fread, @buffer, 1, 80, *third
        Bytes   @buffer, 32
        Do      fclose, *third
        MEND

        Enter   cases
        Open    'Missing, 'r
        Err     _kernel_last_oserror
        Open    'Missing, 'r+
        Open    'Work, 'x
        Open    'No.Where, 'w
        Open    'Work, 'w
        State   first
        Int     fputc, 256+65, *first
        State   first
        Int     putc, 66, *first
        Int     fputs, "'cd\nsecond\nlast", *first
        Int     fwrite, '0123456789, 3, 2, *first
        Int     fwrite, '0123456789, 0, 2, *first
        Int     ftell, *first
        Int     fflush, *first
        State   first
        Int     __flsbuf, 33, *first
        Int     fgetc, *first
        Int     ferror, *first
        Void    clearerr, *first
        Int     ferror, *first
        Int     fclose, *first
        State   first
        Int     fclose, *first
        Type    'Work
        Int     _kernel_osfile, 17, 'Work, @block
        Bytes   @block+1, 3

        Open    'Work, 'r
        State   first
        Int     fgetc, *first
        State   first
        Int     getc, *first
        Int     ungetc, 90, *first
        Int     ftell, *first
        Int     ungetc, -1, *first
        Str     fgets, @buffer, 80, *first
        Str     fgets, @buffer, 4, *first
        Str     fgets, @buffer, 1, *first
        Int     fgetpos, *first, @block
        Words   @block, 1
        Int     fscanf, *first, "'%s %4c%2d", @buffer, @buffer+3, @second
        Bytes   @buffer, 7
        Words   @second, 1
        Int     fread, @buffer, 2, 9, *first
        Int     feof, *first
        State   first
        Str     fgets, @buffer, 80, *first
        Int     ungetc, 81, *first
        Int     feof, *first
        Int     fgetc, *first
        Int     fgetc, *first
        Int     fsetpos, *first, @block
        Int     feof, *first
        Int     fgetc, *first
        Int     fseek, *first, -2, 2
        Int     fgetc, *first
        Int     fseek, *first, -3, 1
        Int     ftell, *first
        Int     fseek, *first, -1, 0
        Int     fseek, *first, 0, 3
        Void    clearerr, *first
        Int     fputc, 65, *first
        Int     ferror, *first
        Void    rewind, *first
        Int     ferror, *first
        Int     ungetc, 49, *first
        Int     ungetc, 50, *first
        Int     fgetc, *first
        Int     fgetc, *first
        Int     fgetc, *first
        Int     fseek, *first, 100, 0
        Int     ftell, *first
        Int     fgetc, *first
        Int     fclose, *first

        Open    'Work, 'r+b
        State   first
        Int     fgetc, *first
        Int     fseek, *first, 0, 1
        Int     fputs, 'XY, *first
        Int     fseek, *first, 0, 1
        Int     fgetc, *first
        Int     fseek, *first, 3, 2
        Int     fputc, 46, *first
        Int     fclose, *first
        Type    'Work
        Open    'Work, 'a
        Int     ftell, *first
        Int     fseek, *first, 0, 0
        Int     fputs, '+a, *first
        Int     ftell, *first
        Bool    freopen, 'Work, 'a+, *first
        Int     fgetc, *first
        Void    rewind, *first
        Int     fgetc, *first
        Int     fseek, *first, 0, 1
        Int     fputs, '+b, *first
        Int     fclose, *first
        Type    'Work
        Open    'Fresh, 'ab
        Int     fputs, 'new, *first
        Int     fflush, 0
        Int     fclose, *first
        Int     _kernel_osfile, 17, 'Fresh, @block
        Bytes   @block+1, 3
        Open    'Work, 'wb+
        Int     setvbuf, *first, @block, &100, 8
        Int     fprintf, *first, "'%s %d", 'abcdefghijklmnopq, 42
        Int     setvbuf, *first, 0, &400, 0
        Void    rewind, *first
        Int     fscanf, *first, "'%s%d", @buffer, @second
        Text
        Words   @second, 1
        Int     feof, *first
        Int     fclose, *first
        Int     _kernel_osfile, 17, 'Work, @block
        Bytes   @block+1, 3
        Open    'Work, 'w
        Int     setvbuf, *first, 0, 7, 10
        Int     setvbuf, *first, 0, &200, 0
        Int     setvbuf, *first, 0, &200, 10
        Int     fputs, "'a\nb", *first
        State   first
        Int     fclose, *first
        Open    'Work, 'r
        Void    setbuf, *first, 0
        Int     __filbuf, *first
        State   first
        Int     fread, @buffer, 1, 9, *first
        Int     fclose, *first

; More than a buffer holds.
        Open    'Work, 'w+
        Int     fputc, 33, *first
        Int     fwrite, @code, 100, 100, *first
        Int     fseek, *first, 1, 0
        Do      malloc, 10000
        Keep    second
        Int     fread, *second, 1, 20000, *first
        Int     memcmp, *second, @code, 64
        Int     fseek, *first, 0, 2
        Int     ftell, *first
        Int     fclose, *first

        Bool    rename, 'Work, 'Moved
        Bool    rename, 'Work, 'Moved
        Int     remove, 'Moved
        Int     remove, 'Moved
        Int     remove, 'Fresh
        Void    _kernel_setenv, 'Wimp\x24ScrapDir, '@
        Bool    tmpfile
        Keep    first
        Int     fputs, 'scrap, *first
        Void    rewind, *first
        Str     fgets, @buffer, 80, *first
        Int     fclose, *first
        Int     ftell, *first
        Do      _old_tmpnam, @buffer
        Bytes   @buffer, 3

        Int     puts, 'line
        Int     putchar, 10
        Int     fputs, "'a\tb\x01\n", *stdout
        State   stdout
        State   stderr
        Int     ftell, *stdout
        ADRL    r0, statics
        LDR     r0, [r0]
        MOV     r1, #2
        STR     r1, [r0]
        Void    perror, 'Oops
        Void    perror, 0
        BL      type_keys
        Int     getchar
        Str     gets, @buffer
        Int     scanf, "'%d %d", @block, @block+4
        Words   @block, 2
        Int     getchar
        Int     getchar
        Int     feof, *stdin
        Leave   0

type_keys MOV     r4, lr
        ADR     r3, keys
10      MOV     r0, #138
        MOV     r1, #0
        LDRB    r2, [r3], #1
        TEQ     r2, #0
        MOVEQS  pc, r4
        SWI     XOS_Byte
        B       %B10
keys    DCB     "abx", 127, "c", 13, "12", 13, "34", 13, 4, 13, 0
        ALIGN
        Finish
