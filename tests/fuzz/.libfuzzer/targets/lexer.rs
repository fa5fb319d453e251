#![no_main]

gopr_fuzz::fuzz!(LEXER);
