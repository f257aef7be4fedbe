//! Makes Ctrl-C and other fatal signals leave no child running and no work half done.
//!
//! On Windows, Ctrl-C reaches every process of the console by itself.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The ids of the children that a signal ends. Whoever holds the lock also holds the signal back.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

pub(super) fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From here on, a signal ends the [`running`] children before it ends this program.
pub(super) fn catch_signals() {
    #[cfg(unix)]
    {
        static LISTENING: std::sync::Once = std::sync::Once::new();
        LISTENING.call_once(listen);
    }
}

#[cfg(unix)]
fn listen() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    /// Time for a launcher such as `docker run` to pass SIGTERM on.
    const GRACE: std::time::Duration = std::time::Duration::from_millis(200);

    let Ok(mut signals) =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ])
    else {
        return;
    };
    std::thread::spawn(move || {
        // With SIGXFSZ caught, a write past the limit on file size fails like any other write.
        let Some(signal) = signals.forever().find(|signal| *signal != SIGXFSZ) else {
            return;
        };
        let running = running();
        let mut groups = Vec::new();
        for group in running.iter().copied().map(super::Group) {
            groups.extend(group.descendants());
            groups.push(group);
        }
        for group in &groups {
            group.signal(SIGTERM);
        }
        if !groups.is_empty() {
            std::thread::sleep(GRACE);
        }
        for group in groups {
            group.kill();
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}

/// Runs `work` to its end before a signal takes effect. It must not start or drop a [`Tree`](super::Tree).
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    catch_signals();
    let _held = running();
    work()
}
