//! The `phrasemark` binary.

/// The tagger frees and takes back megabytes at every step. glibc returns them to the system each
/// time, and the page faults then take a third of training.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    phrasemark::run(std::env::args_os()).into()
}
