//! See [`maxrec_fuzz::c_interface`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::c_interface(bytes)));
