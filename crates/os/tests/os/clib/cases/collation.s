; The order of strings in the territory's locale.

        GET     ../client/client.s

        Enter   cases
        Do      setlocale, 31, 'UK
        Sign    strcoll, 'a, 'B
        Sign    strcoll, 'B, 'a
        Sign    strcoll, 'a, 'a
        Int     strxfrm, @buffer, 'aB, 20
        Leave   0
        Finish
