use std::path::Path;

use crate::lock::closure;
use crate::unstamped_sources;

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
    let packages = closure(LOCK, "phrasemark-trainer");
    assert!(packages.iter().any(|package| package.name == "rand_core"));
}

#[test]
fn a_crate_with_no_digest_counts_in_the_crates_that_use_it() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let sources = |name| unstamped_sources(&crates, &closure(LOCK, name));
    let job = crates.join("job/src");
    assert!(sources("phrasemark-trainer").contains(&job));
    assert!(sources("phrasemark-ner").contains(&job));
    assert!(!sources("phrasemark-vectors").contains(&job));
    assert!(!sources("phrasemark-trainer").contains(&crates.join("io/src")));
}
