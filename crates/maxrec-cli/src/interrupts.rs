//! Lets a file be finished or removed before a signal ends the process.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Handlers {
    /// Signals act at once.
    is_idle: Arc<AtomicBool>,
    /// The last signal that has come.
    pending: Arc<AtomicUsize>,
}

static HANDLERS: LazyLock<io::Result<Handlers>> = LazyLock::new(|| {
    let handlers = Handlers { is_idle: Arc::new(true.into()), pending: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, handlers.pending.clone(), signal as usize)?;
        flag::register_conditional_default(signal, handlers.is_idle.clone())?;
    }
    // With a handler, a write past the limit on a file's size is an error like that of a full disk.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(handlers)
});

/// Runs `work` to its end, and only then acts on an interrupt that has come. One thread at a time may call this.
pub(crate) fn deferred<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let Handlers { is_idle, pending } = HANDLERS.as_ref().map_err(|error| error.kind())?;
    is_idle.store(false, SeqCst);
    let result = work();
    is_idle.store(true, SeqCst);
    match pending.load(SeqCst) {
        0 => result,
        signal => low_level::emulate_default_handler(signal as i32).and(result),
    }
}
