; math.h.

        GET     ../client/client.s

        Enter   cases
        Dbl     acos, ~0.5
        Dbl     acos, ~-1
        Dbl     acos, ~2
        Dbl     asin, ~0.5
        Dbl     asin, ~-2
        Dbl     atan, ~1
        Dbl     atan, ~-1e300
        Dbl     cos, ~0
        Dbl     cos, ~1
        Dbl     sin, ~0.5
        Dbl     sin, ~-3
        Dbl     sin, ~1e6
        Dbl     tan, ~1
        Dbl     cosh, ~0
        Dbl     cosh, ~1
        Dbl     cosh, ~-800
        Dbl     sinh, ~0.25
        Dbl     sinh, ~2
        Dbl     sinh, ~-800
        Dbl     tanh, ~0.25
        Dbl     tanh, ~-2
        Dbl     tanh, ~100
        Dbl     exp, ~1
        Dbl     exp, ~0
        Dbl     exp, ~800
        Dbl     exp, ~-800
        Dbl     exp, ~-720
        Dbl     log, ~2
        Dbl     log, ~1
        Dbl     log, ~0
        Dbl     log, ~-1
        Dbl     log10, ~1000
        Dbl     log10, ~2
        Dbl     log10, ~0
        Dbl     log10, ~-1
        Dbl     sqrt, ~2
        Dbl     sqrt, ~0
        Dbl     sqrt, ~-1
        Dbl     ceil, ~1.5
        Dbl     ceil, ~-1.5
        Dbl     ceil, ~-0.5
        Dbl     ceil, ~1e20
        Dbl     floor, ~1.5
        Dbl     floor, ~-1.5
        Dbl     floor, ~0.5
        Dbl     floor, ~-1e20
        Dbl     fabs, ~-3.5
        Dbl     atan2, ~1, ~1
        Dbl     atan2, ~1, ~-1
        Dbl     atan2, ~-1, ~-1
        Dbl     atan2, ~0, ~0
        Dbl     atan2, ~1, ~0
        Dbl     atan2, ~0, ~-1
        Dbl     pow, ~2, ~10
        Dbl     pow, ~2, ~0.5
        Dbl     pow, ~-2, ~3
        Dbl     pow, ~-2, ~0.5
        Dbl     pow, ~0, ~0
        Dbl     pow, ~0, ~-1
        Dbl     pow, ~0, ~2
        Dbl     pow, ~10, ~400
        Dbl     pow, ~-10, ~401
        Dbl     pow, ~10, ~-400
        Dbl     pow, ~1.5, ~-2
        Dbl     fmod, ~7.5, ~2
        Dbl     fmod, ~-7.5, ~2
        Dbl     fmod, ~7.5, ~-2
        Dbl     fmod, ~1, ~0
        Dbl     fmod, ~1e10, ~3
        Dbl     frexp, ~10, @block
        Words   @block, 1
        Dbl     frexp, ~0, @block
        Words   @block, 1
        Dbl     frexp, ~-0.1, @block
        Words   @block, 1
        Dbl     modf, ~3.25, @block
        Words   @block, 2
        Dbl     modf, ~-3.25, @block
        Words   @block, 2
        Dbl     modf, ~1e20, @block
        Words   @block, 2
        Dbl     modf, ~-2, @block
        Words   @block, 2
        Dbl     ldexp, ~3, 4
        Dbl     ldexp, ~3, -4
        Dbl     ldexp, ~-1, 2000
        Dbl     ldexp, ~1, -2000
        Dbl     ldexp, ~0, 5000
        Dbl     ldexp, ~1, -1030
        Dbl     difftime, 100, 30
        Dbl     difftime, 30, 100
        Dbl     difftime, -1, 0
        Int     _kernel_fpavailable
        RFS     r0
        BIC     r0, r0, #&FF000000
        BIC     r0, r0, #&FF
        BL      put_word
        BL      end_case
        Leave   0
        Finish
