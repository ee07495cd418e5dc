//! The buffers through which pointers and handles that cannot be traced are looked up.

use std::mem::MaybeUninit;

use maxrec::{DirectoryEntry, PageTable, TextureInfo};

use crate::convert::{ToC, field};
use crate::error::{Failure, guard, produce, required};
use crate::growable::read;
use crate::*;

pub struct MaxrecPageTable(PageTable);

/// Makes a table in which nothing is mapped.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_page_table_new(
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPageTable>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecPageTable(PageTable::new())))))
}

/// Maps the page that holds `address` to memory whose device address is a multiple of 16. With 0, unmaps it.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_page_table_map(
    table: Option<&mut MaxrecPageTable>,
    address: u64,
    device_address: u64,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let table = &mut required(table, "table")?.0;
        if !device_address.is_multiple_of(16) {
            return Err(Failure::argument(format!("device_address: {device_address:#x} is not a multiple of 16")));
        }
        table.map(address, device_address);
        Ok(())
    })
}

/// Gives what the buffer must hold. The words are valid until the table is changed or freed.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_page_table_words(
    table: Option<&MaxrecPageTable>,
    words: Option<&mut MaybeUninit<*const u32>>,
    word_count: Option<&mut MaybeUninit<usize>>,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let (words, word_count) = (words.map(|it| it.write(std::ptr::null())), word_count.map(|it| it.write(0)));
        let (words, word_count) = (required(words, "words")?, required(word_count, "word_count")?);
        let table = required(table, "table")?.0.words();
        (*words, *word_count) = (table.as_ptr(), table.len());
        Ok(())
    })
}

/// Frees a table.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_page_table_free(table: Option<Box<MaxrecPageTable>>) {
    drop(table);
}

/// Gives the word of the descriptor table (`directory`) for a texture that is bound at `slot` of each array of the
/// bindless heap (`pooled`) that suits it.
#[unsafe(no_mangle)]
#[doc(alias = "descriptor_table")]
pub unsafe extern "C" fn maxrec_directory_entry(
    slot: u32,
    info: *const MaxrecTextureInfo,
    is_scaled: bool,
    result: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let last = (1 << DirectoryEntry::SLOT.1) - 1;
        if slot > last {
            return Err(Failure::argument(format!("slot: {slot} is past {last}")));
        }
        // SAFETY: the pointer rule.
        let info = unsafe { read(info, "info", || TextureInfo::default().to_c()) }?;
        Ok(DirectoryEntry::new(slot, field(info, "info")?).scaled(is_scaled).0)
    })
}
