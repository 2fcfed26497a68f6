More:
    twice r3
    mov pc, lr
