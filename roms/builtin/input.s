; The keyboard.
