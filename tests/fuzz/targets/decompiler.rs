//! See [`maxrec_fuzz::decompiler`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::decompiler(bytes)));
