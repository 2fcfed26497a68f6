//! BBC BASIC's tokens, and programs in their tokenised form.
