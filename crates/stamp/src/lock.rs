//! The versions that `Cargo.lock` gives a crate's dependencies.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

/// One `[[package]]`. Cargo writes a key on each line, so no TOML parser has to be built for this.
struct Package<'a>(&'a str);

impl<'a> Package<'a> {
    fn value(&self, key: &str) -> &'a str {
        let value = self
            .0
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "));
        value.unwrap_or_default().trim_matches('"')
    }

    /// Each is a name, and then a version if several are locked.
    fn dependencies(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.0
            .lines()
            .filter_map(|line| line.strip_prefix(" \"")?.strip_suffix("\","))
    }

    fn is(&self, dependency: &str) -> bool {
        let mut parts = dependency.split(' ');
        parts.next() == Some(self.value("name"))
            && parts
                .next()
                .is_none_or(|version| version == self.value("version"))
    }
}

/// The name, version and source of a package, and of all that it depends on.
fn closure<'a>(lock: &'a str, root: &'a str) -> BTreeSet<[&'a str; 3]> {
    let packages: Vec<Package> = lock.split("[[package]]").map(Package).collect();
    let mut found = BTreeSet::new();
    let mut pending = vec![root];
    while let Some(name) = pending.pop() {
        for package in packages.iter().filter(|package| package.is(name)) {
            // A checksum is the same from any mirror. A git source has none, and names its commit.
            let origin = Some(package.value("checksum"))
                .filter(|sum| !sum.is_empty())
                .unwrap_or(package.value("source"));
            if found.insert([package.value("name"), package.value("version"), origin]) {
                pending.extend(package.dependencies());
            }
        }
    }
    found
}

pub(crate) fn hash_dependencies(hasher: &mut DefaultHasher) {
    let name = env::var("CARGO_PKG_NAME").unwrap_or_default();
    // The lock file in force is that of the workspace being built, which usually holds the target folder. The one
    // in a packaged crate is not used.
    let is_packaged = Path::new("Cargo.toml.orig").exists();
    let starts = ["OUT_DIR"]
        .into_iter()
        .chain((!is_packaged).then_some("CARGO_MANIFEST_DIR"));
    for start in starts.filter_map(env::var_os).map(PathBuf::from) {
        for path in start.ancestors().map(|folder| folder.join("Cargo.lock")) {
            let lock = fs::read_to_string(&path).unwrap_or_default();
            let packages = closure(&lock, &name);
            if !packages.is_empty() {
                println!("cargo::rerun-if-changed={}", path.display());
                return packages.hash(hasher);
            }
        }
    }
    // The versions are unknown, so this build shares its results with no other.
    SystemTime::now().hash(hasher);
}

#[cfg(test)]
mod tests {
    use super::closure;

    const LOCK: &str = include_str!("../../../Cargo.lock");

    #[test]
    fn a_new_version_of_a_dependency_changes_only_the_crates_that_use_it() {
        let updated = LOCK.replace(
            "name = \"linfa\"\nversion = \"",
            "name = \"linfa\"\nversion = \"1",
        );
        assert_ne!(
            closure(LOCK, "phrasemark-classify"),
            closure(&updated, "phrasemark-classify")
        );
        assert_eq!(
            closure(LOCK, "phrasemark-trainer"),
            closure(&updated, "phrasemark-trainer")
        );
    }

    #[test]
    fn indirect_dependencies_count() {
        assert!(
            closure(LOCK, "phrasemark-trainer")
                .iter()
                .any(|[name, ..]| *name == "rand_core")
        );
    }
}
