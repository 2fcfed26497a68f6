; A sprite area of our own, with each depth and shape of pixel, and a routine that defines the characters which cases draw.
; From `file` to `end` it is a sprite file.

        GBLA    seed
seed    SETA    1

; Words of seeded noise. For a mask, each pixel of $bits is all ones or all zeros.
        MACRO
        Noise   $count, $bits=1
        LCLA    n
        WHILE   n < $count
seed    SETA    seed * 1664525 + 1013904223
        DCD     ((seed :EOR: (seed :ROR: 13)) :AND: lowest$bits) * ((1 :SHL: $bits) - 1)
n       SETA    n + 1
        WEND
        MEND

lowest1 EQU     &FFFFFFFF
lowest2 EQU     &55555555
lowest4 EQU     &11111111
lowest8 EQU     &01010101

        MACRO
$label  Sprite  $name, $mode, $bits, $width, $height, $colours=0, $masks=0
        LCLA    words
        LCLA    image
        LCLA    n
words   SETA    ($width * $bits + 31) / 32
image   SETA    44 + 8 * $colours
$label  DCD     image + 4 * words * $height * (1 + $masks)
        DCB     "$name"
        SPACE   12 - :LEN: "$name"
        DCD     words - 1, $height - 1, 0, ($width * $bits - 1) :AND: 31
        DCD     image, image + 4 * words * $height * $masks, $mode
        WHILE   n < $colours
seed    SETA    seed * 1664525 + 1013904223
        DCD     seed :AND: &FFFFFF00, seed :AND: &FFFFFF00
n       SETA    n + 1
        WEND
        Noise   (&$words * $height)
        Noise   (&$words * $height * $masks), $bits
        MEND

sprites DCD     end - sprites
file    DCD     14, 16, end - sprites
two     Sprite  two, 0, 1, 21, 7
four    Sprite  four, 8, 2, 13, 6
plain   Sprite  plain, 12, 4, 18, 9
many    Sprite  many, 15, 8, 14, 5
two_p   Sprite  two_p, 18, 1, 20, 15, 2, 1
four_p  Sprite  four_p, 1, 2, 9, 8, 4, 1
own     Sprite  own, 12, 4, 17, 8, 16
many_p  Sprite  many_p, 13, 8, 9, 7, 16, 1
full    Sprite  full, 15, 8, 12, 6, 256
masked  Sprite  masked, 12, 4, 20, 12, 0, 1
square  Sprite  square, 20, 4, 11, 13, 0, 1
wide    Sprite  wide, 9, 4, 7, 4
large   Sprite  large, 12, 4, 70, 30, 0, 1
arrow   Sprite  arrow, 8, 2, 16, 8
end

define_characters
        ADR     r0, characters
        LDR     r1, =10 * 224
        SWI     XOS_WriteN
        MOV     pc, lr

        GBLA    code
characters
        DCB     23, 32, 0, 0, 0, 0, 0, 0, 0, 0
code    SETA    33
        WHILE   code < 256
seed    SETA    seed * 1664525 + 1013904223
        DCB     23, code
        DCDU    seed :OR: &81, (seed * 69069) :OR: &81000000
code    SETA    code + 1
        WEND
