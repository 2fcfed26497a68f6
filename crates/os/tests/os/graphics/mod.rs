//! Fonts, Draw and ColourTrans.
