//! Lets a file be finished or removed before a signal ends the process.

use std::io;

/// Runs `work` to its end, and only then acts on a signal that has come. A thread that `work` starts never takes one.
///
/// The main thread writes the files, and must start every other thread in this way.
#[cfg(unix)]
pub(crate) fn deferred<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    use nix::sys::signal::{SigSet, SigmaskHow, Signal};

    // A mask, unlike a handler, leaves a signal ignored if the caller has ignored it, as `nohup` does.
    let mut all = SigSet::all();
    [Signal::SIGSEGV, Signal::SIGBUS].into_iter().for_each(|crash| all.remove(crash));
    let before = all.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let result = work();
    // While this one stays blocked, a write past the limit on a file's size is an error like that of a full disk.
    (before | Signal::SIGXFSZ).thread_set_mask()?;
    result
}

/// Runs `work` to its end, and only then acts on a Ctrl-C or a Ctrl-Break that has come.
#[cfg(windows)]
pub(crate) fn deferred<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    use std::sync::{LazyLock, Mutex};

    const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;
    static WORKING: Mutex<()> = Mutex::new(());
    static HANDLER: LazyLock<Result<(), ctrlc::Error>> = LazyLock::new(|| {
        ctrlc::set_handler(|| {
            let _idle = WORKING.lock();
            #[allow(clippy::exit, reason = "this is what Windows does without a handler")]
            std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())
        })
    });

    HANDLER.as_ref().map_err(io::Error::other)?;
    let _working = WORKING.lock();
    work()
}
