//! The files that are built into the program.

/// The files that are built into the program. `phrasemark::ASSETS` has them, and the default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assets(pub(crate) AssetFiles);

/// The content of [`Assets`].
#[derive(Clone, Copy, Debug, Default)]
pub struct AssetFiles {
    /// `datasets/manifest.toml`.
    pub manifest: &'static str,
    /// The files of `datasets/sample`.
    pub sample: &'static [NamedText],
    /// The built-in profiles.
    pub profiles: &'static [NamedText],
    /// `reports/ranges.csv`.
    pub ranges: &'static str,
    /// `reports/tables/verdicts.csv`.
    pub verdicts: &'static str,
    /// `workflow/Snakefile`.
    pub workflow: &'static str,
}

/// One built-in file.
#[derive(Clone, Copy, Debug)]
pub struct NamedText {
    /// The name that users know it by.
    pub name: &'static str,
    /// Its content.
    pub text: &'static str,
}

/// Wraps the files that the root package embeds.
pub const fn assets(files: AssetFiles) -> Assets {
    Assets(files)
}

/// The files of `assets`.
pub fn asset_files(assets: &Assets) -> &AssetFiles {
    &assets.0
}
