; Macros.
.macro bump reg
    add \reg, \reg, #1
  .endm
.macro twice reg
    ; a comment
    add \reg, \reg, #2
    add \reg, \reg, #3
  .endm
.macro nothing
  .endm
.macro outer reg
    bump \reg
    .rept 2
    sub r4, r4, #1
    .endr
    mov \reg, \reg
.endm
