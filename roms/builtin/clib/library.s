; One copy of the library.

        GET     entries.s
        GET     served.s
        GET     control.s
        GET     signals.s
        GET     arithmetic.s
        GET     memory.s
        GET     strings.s
        GET     characters.s
        GET     sorting.s
