//! The `phrasemark` binary.

/// The tagger frees and takes back megabytes at every step. glibc returns them to the system each
/// time, and the page faults then take a third of training.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Taggers run side by side, one thread each. Candle's own pool would spin against them, and
    // only this variable sizes it.
    #[allow(unsafe_code)]
    // SAFETY: no other thread exists yet, so nothing reads the environment meanwhile.
    unsafe {
        std::env::set_var("CANDLE_NUM_THREADS", "1");
    }
    phrasemark::run(std::env::args_os()).into()
}
