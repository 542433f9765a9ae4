//! Comparisons whose answers are known, on the tests that decide the papers' claims.

use super::experiments::{CONTROLLED, Test};
use super::test_name;
use crate::description::{Claim, Contrast, ControlInfo, Description};
use crate::row::{Key, Row, find_row};

/// One claim for each test that both of a control's systems took. They are corrected together.
pub(super) fn claims(description: &Description, rows: &[Row], control: &ControlInfo) -> Vec<Claim> {
    let tests = CONTROLLED
        .into_iter()
        .filter(|test| control.tasks.contains(&test.task));
    let mut keys: Vec<Key> = tests
        .filter_map(|test| key_on(test, description, rows, &control.winner))
        .collect();
    keys.retain(|key| find_row(rows, &key.with_system(&control.rival)).is_some());
    keys.dedup();
    let claim = |key: Key| Claim {
        text: format!("{} at {}", control.claim, test_name(description, &key)),
        family: Some(control.claim.clone()),
        control: Some(control.kind),
        contrast: Some(Contrast {
            key,
            rival: control.rival.clone(),
        }),
        ..Claim::default()
    };
    keys.into_iter().map(claim).collect()
}

/// A system's row on a test. One that is not scored on a part of the test set gives its row on all of it.
fn key_on(test: &Test, description: &Description, rows: &[Row], system: &str) -> Option<Key> {
    if let Some(dataset) = test.dataset(description, rows, system) {
        return Some(Key::new(test.task, &dataset.name, system, test.metric));
    }
    let mut keys = rows.iter().map(|row| &row.key);
    keys.find(|key| key.task == test.task && key.system == system && description.is_main_score(key))
        .cloned()
}
