//! Gives a crate a digest of its source and its dependencies, so that a cached result is never
//! served to code other than the code that made it.
//!
//! ```
//! // The whole of a `build.rs`.
//! fn main() -> std::io::Result<()> {
//!     phrasemark_stamp::emit()
//! }
//! ```

mod lock;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use crate::lock::Package;

/// Called from a build script: sets `SOURCE_DIGEST`, for `env!`, to a hash of these things.
///
/// - The crate's `src/`.
/// - The locked version of every package that it depends on, directly or not.
/// - The `src/` of each such package that lies beside it and has no build script. That package has
///   no digest for a cache key to name, and its version does not change when it is edited.
///
/// Files named `tests.rs` and folders named `tests` are left out, since they cannot change a
/// result.
pub fn emit() -> io::Result<()> {
    let mut sources = vec![PathBuf::from("src")];
    let mut hasher = DefaultHasher::new();
    match locked_packages() {
        Some(packages) => {
            packages.hash(&mut hasher);
            sources.extend(unstamped_sources(Path::new(".."), &packages));
        }
        // The versions are unknown, so this build shares its results with no other.
        None => SystemTime::now().hash(&mut hasher),
    }
    for source in &sources {
        hash_folder(source, &mut hasher)?;
        println!("cargo::rerun-if-changed={}", source.display());
    }
    println!("cargo::rustc-env=SOURCE_DIGEST={:016x}", hasher.finish());
    Ok(())
}

/// The crate that is being built and all that it depends on, from the first lock file that lists
/// it.
fn locked_packages() -> Option<BTreeSet<Package>> {
    let name = env::var("CARGO_PKG_NAME").ok()?;
    // The lock file in force is that of the workspace being built, which usually holds the target
    // folder. The one inside a packaged crate is not used.
    let mut variables = vec!["OUT_DIR"];
    let is_packaged = Path::new("Cargo.toml.orig").exists();
    if !is_packaged {
        variables.push("CARGO_MANIFEST_DIR");
    }
    for start in variables.into_iter().filter_map(env::var_os) {
        for folder in Path::new(&start).ancestors() {
            let path = folder.join("Cargo.lock");
            let text = fs::read_to_string(&path).unwrap_or_default();
            let packages = lock::closure(&text, &name);
            if !packages.is_empty() {
                println!("cargo::rerun-if-changed={}", path.display());
                return Some(packages);
            }
        }
    }
    None
}

/// The `src/` of each local package that is in the folder `crates` and has no build script.
fn unstamped_sources(crates: &Path, packages: &BTreeSet<Package>) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    for package in packages.iter().filter(|package| package.is_local()) {
        let Some(short_name) = package.name.strip_prefix("phrasemark-") else {
            continue;
        };
        let folder = crates.join(short_name);
        if folder.join("src").is_dir() && !folder.join("build.rs").exists() {
            sources.push(folder.join("src"));
        }
    }
    sources
}

fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    for path in paths {
        if path.ends_with("tests.rs") || path.ends_with("tests") {
            continue;
        }
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else {
            path.hash(hasher);
            fs::read(&path)?.hash(hasher);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
