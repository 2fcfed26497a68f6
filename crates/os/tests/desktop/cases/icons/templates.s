; A template file, from `file` to `end`.

        MACRO
        Entry   $start, $end, $type, $name
        DCD     $start - file, $end - $start, $type
        DCB     "$name"
        FILL    12 - :LEN: "$name", 13
        MEND

; As far as the title's flags.
        MACRO
$label  Window
$label  DCD     100, 200, 500, 600, 0, 0, -1, &FF000012, &01070207, &000C0103, 0, -1000, 1000, 0
        MEND

        MACRO
        Icon    $flags, $a, $b, $c
        DCD     10, -60, 200, -10, $flags, $a, $b, $c
        MEND

file    DCD     fonts - file, 0, 0, 0
        Entry   main, main_end, 1, main
        Entry   second, second_end, 1, Second
        Entry   main, main_end, 1, twelve_chars
        Entry   styled, styled_end, 1, styled
        Entry   main, main_end, 2, odd
        Entry   main, main_end, 1, main2
        DCD     0

main    Window
        DCD     &3D, &3000, 77, 0
        DCB     "Main", 13, "padding"
        DCD     0
main_end

second  Window
        DCD     &13D, &3000, 1, 0, title - second, -1, 9, 7
        Icon    &101, hello - second, allow - second, 7
        Icon    &102, name - second, 55, 5
        Icon    &103, hello - second, 0, 3
        Icon    &100, hello - second, allow - second, 6
        Icon    &101, hello - second, empty - second, 0
        Icon    &102, name - second, 1, 0
        Icon    &101, -1, -1, 4
title   DCB     "Top", 13
hello   DCB     "Hello"
empty   DCB     13
allow   DCB     "A0-9", 0
name    DCB     "spr", 13
second_end
        ALIGN

styled  Window
        DCD     &0200007D, &3000, 1, 0, &0D54, 0, 0, 2
        Icon    &01000041, &0D61, 0, 0
        Icon    &02000042, &0D61, 0, 0
styled_end

fonts   DCD     192, 192
        DCB     "Trinity.Medium"
        FILL    26, 13
        DCD     160, 200
second_font
        DCB     "Corpus.Medium"
        FILL    27, 13
end
