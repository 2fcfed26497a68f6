; kernel.h's calls on the system.

        GET     ../client/client.s

        Enter   cases
        Int     _kernel_hostos
        Err     _kernel_last_oserror
        Set     block, 1234, @buffer, 20
        Err     _kernel_swi, OS_ConvertCardinal4, @block, @block+64
        Text
        Words   @block+72, 1
        Set     block, 10, 'zz
        Err     _kernel_swi, OS_ReadUnsigned, @block, @block+64
        Err     _kernel_last_oserror
        Err     _kernel_last_oserror
        Int     _kernel_osbyte, 145, 3, 0
        Do      _kernel_osbyte, 138, 0, 75
        Int     _kernel_osrdch
        Int     _kernel_osbyte, 0, 1, 0
        Int     _kernel_osbyte, 0, 0, 0
        Bool    _kernel_last_oserror
        Int     _kernel_oswrch, 33
        Do      _kernel_osword, 1, @block
        Bool    _kernel_osfind, &80, 'Work
        Keep    first
        Int     _kernel_osbput, 65, *first
        Set     block, 'BCDEF, 5, 0
        Int     _kernel_osgbpb, 2, *first, @block
        Words   @block+4, 2
        Int     _kernel_osargs, 2, *first, 0
        Int     _kernel_osargs, 1, *first, 4
        Int     _kernel_osargs, 0, *first, 0
        Int     _kernel_osbget, *first
        Set     block, @buffer, 5, 0
        Int     _kernel_osgbpb, 4, *first, @block
        Words   @block+4, 2
        Int     _kernel_osbget, *first
        Int     _kernel_osfind, 0, *first
        Int     _kernel_osbget, *first
        Int     _kernel_osbput, 0, *first
        Int     _kernel_osfind, &40, 'Missing
        Int     _kernel_osfind, &48, 'Missing
        Int     _kernel_osfile, 17, 'Work, @block
        Words   @block+8, 1
        Int     _kernel_osfile, 6, 'Work, @block
        Int     _kernel_osfile, 17, 'Work, @block
        Int     _kernel_osfile, 255, 'Work, @block
        Int     _kernel_oscli, "'Echo hello"
        Int     _kernel_oscli, "'Error 7 Seven"
        Err     _kernel_last_oserror
        Err     _kernel_setenv, 'Thing, "'a value"
        Err     _kernel_getenv, 'Thing, @buffer, 20
        Text
        Err     _kernel_getenv, 'Thing, @buffer, 3
        Str     getenv, 'Thing
        Void    _kernel_oscli, "'SetEval Thing 6*7"
        Str     getenv, 'Thing
        Void    _kernel_oscli, "'Unset Thing"
        Str     getenv, 'Thing
        Bool    _kernel_last_oserror
        Bool    _kernel_getenv, 'Thing, @buffer, 20
        Str     _kernel_language, @cases
        Str     _kernel_language, 0
        Str     _kernel_procname, @cases+16
        Leave   0
        Finish
