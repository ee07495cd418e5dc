//! Values that pass through local memory, shared memory and other lanes.

use super::writer::{Code, MAX_DEPTH, Writer, code};
use crate::random::program::{Part, THREADS, text};

/// The bytes of a pair of registers, for each thread.
const SHARED_ARRAY: u32 = 8 * THREADS as u32;
/// Shared memory has an array for the spills of each depth, one for other data, and a pair that all threads read.
const SHARED_DATA: u32 = MAX_DEPTH * SHARED_ARRAY;
const BROADCAST: u32 = SHARED_DATA + SHARED_ARRAY;
pub(super) const SHARED_BYTES: u32 = BROADCAST + 8;
/// Local memory has an array of other data, and then a pair for each depth.
const LOCAL_SPILLS: u32 = 16;
pub(super) const LOCAL_BYTES: u32 = LOCAL_SPILLS + 8 * MAX_DEPTH;

impl Writer {
    /// Stores registers as a whole or word by word, or loads them.
    fn transfer(&mut self, mnemonic: &str, first: u32, words: u32, (base, offset): (&str, u32)) -> Code {
        let (size, count) = if words == 2 && self.one_in(2) { (".64", 1) } else { ("", words) };
        let line = |word| match (format!("[{base}+{}]", offset + 4 * word), first + word) {
            (address, register) if mnemonic.starts_with("ST") => format!("{mnemonic}{size} {address}, R{register}"),
            (address, register) => format!("{mnemonic}{size} R{register}, {address}"),
        };
        (0..count).map(line).collect()
    }

    /// The code that stores the value in a thread's own memory, and the code that loads it again.
    pub(super) fn spill(&mut self, words: u32) -> (Code, Code) {
        let value = self.registers().value;
        let (setup, mnemonics, address) = match self.one_in(2) {
            true => (Code::new(), ["STL", "LDL"], ("RZ", LOCAL_SPILLS + 8 * self.depth)),
            false => (code!["SHL R12, R10, 3"], ["STS", "LDS"], ("R12", SHARED_ARRAY * self.depth)),
        };
        mnemonics.map(|mnemonic| [setup.clone(), self.transfer(mnemonic, value, words, address)].concat()).into()
    }

    /// Sometimes, and only where all threads run together, replaces some registers by those of another thread.
    pub(super) fn exchange(&mut self, first: u32, words: u32) -> Code {
        if !self.is_converged || self.one_in(2) {
            return Code::new();
        }
        if self.one_in(3) {
            let stores = self.transfer("STS", first, words, ("RZ", BROADCAST));
            let mut code = vec![format!("ISETP.EQ P6, R10, {}", self.rng.usize(0..THREADS))];
            code.extend(stores.iter().map(|store| format!("@P6 {store}")));
            let loads = self.transfer("LDS", first, words, ("RZ", BROADCAST));
            return [code, code!["BAR.SYNC 0"], loads, code!["BAR.SYNC 0"]].concat();
        }
        let (lanes, control) = self.pick(&[(4, 0x1c03), (4, 0x1c03), (32, 0x1f)]);
        let (mode, lane) = (self.pick(&["IDX", "BFLY", "DOWN"]), self.rng.u32(0..lanes));
        (first..first + words).map(|word| format!("SHFL.{mode} PT, R{word}, R{word}, {lane}, {control:#x}")).collect()
    }

    /// A store at a computed address, which a spill must be told from.
    pub(super) fn unrelated_store(&mut self) -> Part {
        let data = self.data();
        match self.one_in(2) {
            true => text!("LOP.AND R12, R8, {}; STL [R12], R{data}", LOCAL_SPILLS - 4),
            false => text!("SHL R12, R10, 3; STS [R12+{SHARED_DATA}], R{data}"),
        }
    }
}
