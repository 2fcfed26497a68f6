; malloc and its kin.

        GET     ../client/client.s

        Enter   cases
        Bool    system, 0
        Bool    malloc, 0
        Bool    malloc, &7FFFFFFF
        Bool    malloc, -4
        Void    free, 0
        Bool    calloc, 10, 3
        Keep    first
        Bytes   *first, 30
        Void    strcpy, *first, 'kept
        Bool    malloc, 1
        Keep    second
        Str     realloc, *first, 5000
        Keep    first
        Str     realloc, *first, 5
        Keep    first
        Bool    realloc, *first, &7FFFFF00
        Bool    realloc, *first, 0
        Bool    realloc, 0, 8
        Void    free, *result
        Void    free, *second
        Int     _kernel_alloc, 100, @first
        Leave   0
        Finish
