//! Messages, territories and alphabets.
