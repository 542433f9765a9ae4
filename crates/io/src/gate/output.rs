//! The checks on one output, which do not depend on the job's other files.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::identity::ExistingFile;
use crate::error::{Context, Error, Result};
use crate::own_output::is_own_output;
use crate::paths::{folder_of, is_standard_stream, is_stream, nearest_existing, resolve};

#[derive(Clone, Debug)]
pub(super) struct Output {
    pub path: PathBuf,
    pub named_by: NamedBy,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum NamedBy {
    /// The user, who thereby asks for a file of that name to be replaced.
    User,
    /// The job, which may replace only a file that it could have written.
    Job { is_ours: fn(&Path) -> bool },
}

impl Output {
    pub fn named_by_user(path: &Path) -> Self {
        Self {
            path: path.into(),
            named_by: NamedBy::User,
        }
    }

    /// Refuses a name that is empty or is a folder's.
    pub fn check_name(&self) -> Result<()> {
        if self.path.as_os_str().is_empty() {
            return Err(Error::Settings(
                "the output's name is empty; give a file's name".into(),
            ));
        }
        if is_standard_stream(&self.path) {
            return Ok(());
        }
        // `Path` itself reads `new/` and `new/.` as `new`.
        let text = self.path.to_string_lossy();
        let last_part = text
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or_default();
        if matches!(last_part, "" | "." | "..") || resolve(&self.path).is_dir() {
            return Err(Error::in_file(
                &self.path,
                "names a folder, where a file is to be written; give a file's name",
            ));
        }
        Ok(())
    }

    /// Whether the file that is there now could be among the data of an input folder.
    pub fn could_be_data(&self, existing: &ExistingFile) -> bool {
        let is_ours = match self.named_by {
            NamedBy::User => is_own_output,
            NamedBy::Job { is_ours } => is_ours,
        };
        existing.length > 0 && !is_ours(&resolve(&self.path))
    }

    /// Refuses to replace someone else's file at a name that the job chose.
    pub fn check_owner(&self) -> Result<()> {
        let NamedBy::Job { is_ours } = self.named_by else {
            return Ok(());
        };
        // Links are left as they are, since a file may be known by its name and by what lies beside
        // it.
        let path = if self.path.exists() {
            self.path.clone()
        } else {
            resolve(&self.path)
        };
        let Ok(found) = fs::metadata(&path) else {
            return Ok(());
        };
        // Nothing is lost with an empty file, which a crash may have left.
        if !found.is_file() || (found.len() > 0 && !is_ours(&path)) {
            return Err(Error::in_file(
                &self.path,
                "is not a file that phrasemark wrote, and would be replaced; move it away, or \
                 write somewhere else",
            ));
        }
        Ok(())
    }

    pub fn check_writable(&self) -> Result<()> {
        // Opening a pipe to try it would end its reader's input.
        if is_stream(&self.path) {
            return Ok(());
        }
        let target = resolve(&self.path);
        check_folder(folder_of(&target), &self.path)?;
        match fs::metadata(&target) {
            Ok(found) if found.permissions().readonly() => Err(Error::in_file(
                &self.path,
                "is read-only; make it writable, or write somewhere else",
            )),
            Ok(_) => {
                let opened = File::options().write(true).open(&target);
                opened.context("write it", &self.path)?;
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::NotFound && !target.is_symlink() => Ok(()),
            Err(error) if target.is_symlink() => Err(error).context("follow the link", &self.path),
            Err(error) => Err(error).context("write it", &self.path),
        }
    }
}

/// Refuses a folder in which no file can be made. Errors name `output`.
pub(super) fn check_folder(folder: &Path, output: &Path) -> Result<()> {
    let nearest = nearest_existing(folder);
    if !nearest.is_dir() {
        let problem = format!(
            "cannot be written, as {} is not a folder; write somewhere else",
            nearest.display()
        );
        return Err(Error::in_file(output, problem));
    }
    tempfile::tempfile_in(nearest).context("write it", output)?;
    Ok(())
}
