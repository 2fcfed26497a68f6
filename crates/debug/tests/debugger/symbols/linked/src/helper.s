.text
.global Helper
Helper:
    add r0, r0, #4
    mov pc, lr
.bss
buffer:
    .skip 8
