//! The cache never serves the result of one input for another.

use std::sync::atomic::{AtomicBool, Ordering};

use phrasemark_report::Task;
use phrasemark_simd::Level;
use phrasemark_suite::{Observer, Profile, Store, Suite, Watcher};

use crate::sandbox::Sandbox;

/// Calls a function when the first step starts.
struct Meddler<F>(F, AtomicBool);

impl<F: Fn() + Sync> Observer for Meddler<F> {
    fn begin(&self, label: &str) -> Watcher {
        if label.contains("similarity") && !self.1.swap(true, Ordering::Relaxed) {
            self.0();
        }
        ().begin(label)
    }
}

#[test]
fn an_input_that_changes_during_a_run_stops_it_and_stores_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok("train data:sample/corpus.txt --dim 8 --epochs 1 -o a.bin");
    sandbox.ok("train data:sample/corpus.txt --dim 8 --epochs 9 -o b.bin");
    let original = sandbox.read("a.bin");
    let profile = Profile::load("sample", &[], &phrasemark::ASSETS).unwrap();
    let evaluate = |cache: &str, observer: &dyn Observer| {
        let store = Store::new(&phrasemark::ASSETS, Some(sandbox.path(cache)), None, true)?;
        Suite::new(&store, Level::best(), observer)
            .evaluate(&profile, Task::Similarity, sandbox.path("a.bin"))?
            .to_json()
    };
    let replace = || _ = sandbox.write("a.bin", sandbox.read("b.bin"));
    let error = evaluate("cache", &Meddler(replace, AtomicBool::new(false))).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("a.bin: changed while this run was using it"),
        "{error}"
    );
    sandbox.write("a.bin", original);
    assert_eq!(
        evaluate("cache", &()).unwrap(),
        evaluate("fresh", &()).unwrap()
    );
}
