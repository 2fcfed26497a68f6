; What differs in supervisor mode.

        GET     ../client/client.s

        Enter   cases
        Bool    system, 0
        Bool    malloc, 0
        Bool    malloc, 100
        Keep    first
        Do      strcpy, *first, 'kept
        Bytes   *first, 4
        Void    free, *first
        Bool    calloc, 2, 4
        Words   *result, 2
        Int     _kernel_current_stack_chunk
        Void    _kernel_irqs_off
        Bool    _kernel_irqs_disabled
        Void    _kernel_irqs_on
        Bool    _kernel_irqs_disabled
        Int     atexit, @farewell
        Print   "'%d %s", 1, 'two
        Leave   0

        Enter   farewell
        Say     farewell
        Leave
        Finish
