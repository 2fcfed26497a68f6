//! Messages, territories and alphabets, and BASIC's numbers.

mod numbers;
