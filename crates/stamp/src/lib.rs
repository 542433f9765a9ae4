//! Gives a crate a digest of its own source and its locked dependencies, so that a cached result is never served to code
//! other than the code that made it.
//!
//! ```
//! // The whole of a `build.rs`.
//! fn main() -> std::io::Result<()> {
//!     phrasemark_stamp::emit()
//! }
//! ```

mod lock;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// Called from a build script: sets `SOURCE_DIGEST` for `env!` to a hash of `src/`, and of the locked
/// versions of all that the crate depends on.
///
/// Files named `tests.rs` are left out, since they cannot change a result.
pub fn emit() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    hash_folder(Path::new("src"), &mut hasher)?;
    lock::hash_dependencies(&mut hasher);
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=SOURCE_DIGEST={:016x}", hasher.finish());
    Ok(())
}

fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else if !path.ends_with("tests.rs") {
            (&path, fs::read(&path)?).hash(hasher);
        }
    }
    Ok(())
}
