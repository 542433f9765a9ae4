//! The layout of the folder of steps: a folder for each kind, with files that are named by their keys.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::data::Store;

/// The hexadecimal digits of a step's key.
pub(super) const KEY_LENGTH: usize = 32;

pub(super) fn steps_folder(store: &Store) -> PathBuf {
    store.cache().join("steps")
}

/// The file that every run holds a shared lock on, and that clearing locks exclusively.
pub(super) fn lock_file(steps: &Path) -> Option<File> {
    fs::create_dir_all(steps).ok()?;
    let mut options = File::options();
    options.create(true).append(true).read(true);
    options.open(steps.join(".lock")).ok()
}

/// Whether a file is named by a step's key. Nothing else in the folder is ever touched.
pub(super) fn is_step_file(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let Some((key, _)) = name.split_once('.') else {
        return false;
    };
    key.len() == KEY_LENGTH && key.bytes().all(|byte| byte.is_ascii_hexdigit())
}
