; The shared C library.
