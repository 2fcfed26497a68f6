//! Reading the text on the screen.
