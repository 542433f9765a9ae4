//! Reads a package's dependencies from `Cargo.lock`.
//!
//! Cargo writes one key on each line, so no TOML parser has to be built for this.

use std::collections::BTreeSet;

/// What identifies a locked package's code.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Package {
    pub name: String,
    version: String,
    /// A registry's checksum, or a git URL with its commit. It is empty for a path dependency.
    origin: String,
}

impl Package {
    pub fn is_local(&self) -> bool {
        self.origin.is_empty()
    }
}

/// The text of one `[[package]]` table.
struct Entry<'a>(&'a str);

impl<'a> Entry<'a> {
    /// The value of a key, or an empty string if the key is missing.
    fn value(&self, key: &str) -> &'a str {
        let quoted = self
            .0
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "));
        quoted.unwrap_or_default().trim_matches('"')
    }

    /// Each dependency is a name, followed by a version if several are locked.
    fn dependencies(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.0
            .lines()
            .filter_map(|line| line.strip_prefix(" \"")?.strip_suffix("\","))
    }

    fn matches(&self, dependency: &str) -> bool {
        let mut parts = dependency.split(' ');
        let name = parts.next();
        let version = parts.next();
        name == Some(self.value("name"))
            && version.is_none_or(|version| version == self.value("version"))
    }

    fn package(&self) -> Package {
        // A checksum is the same from any mirror, so it is preferred to the source's URL.
        let origin = match self.value("checksum") {
            "" => self.value("source"),
            checksum => checksum,
        };
        Package {
            name: self.value("name").into(),
            version: self.value("version").into(),
            origin: origin.into(),
        }
    }
}

/// The package `root`, and all that it depends on. The set is empty if `lock` does not list `root`.
pub(crate) fn closure(lock: &str, root: &str) -> BTreeSet<Package> {
    let entries: Vec<Entry> = lock.split("[[package]]").map(Entry).collect();
    let mut found = BTreeSet::new();
    let mut pending = vec![root];
    while let Some(dependency) = pending.pop() {
        for entry in entries.iter().filter(|entry| entry.matches(dependency)) {
            if found.insert(entry.package()) {
                pending.extend(entry.dependencies());
            }
        }
    }
    found
}
