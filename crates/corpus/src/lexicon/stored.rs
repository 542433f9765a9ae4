//! The file that is saved beside the lexicon model's vectors.
//!
//! Format 1 is tab-separated: a line with the version and the number of phrases, a line of column
//! names, and then for each phrase its two words, its counts c1 to c5, and its kind.
//! There the kind follows from the counts. Format 2, for a filtered lexicon, may give any kind.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use phrasemark_io::{AtomicFile, Context, Error, Input, Lines, Result, excerpt};

use super::Lexicon;
use super::kinds::Kind;

const MAGIC: &str = "phrasemark-lexicon";
const COLUMNS: &str = "first\tsecond\tc1\tc2\tc3\tc4\tc5\tkind";

impl Lexicon {
    /// Where the lexicon of a file of vectors is kept: under its name with `.phrases` added.
    pub fn path_beside(vectors: &Path) -> PathBuf {
        vectors.with_added_extension("phrases")
    }

    /// Whether `path` is a regular file that starts as a saved lexicon does.
    pub fn is_at(path: &Path) -> bool {
        path.is_file()
            && Input::open(path)
                .and_then(Input::into_text)
                .is_ok_and(|input| input.head().starts_with(MAGIC.as_bytes()))
    }

    /// Writes the lexicon into `file`, which the caller then commits.
    pub fn write(&self, file: &mut AtomicFile) -> Result<()> {
        let version = 1 + u8::from(
            self.phrases
                .values()
                .any(|(counts, kind)| Kind::by_paper(*counts) != *kind),
        );
        let mut text = format!("{MAGIC}\t{version}\t{}\n{COLUMNS}\n", self.phrases.len());
        for ((first, second), (counts, kind)) in &self.phrases {
            text += &format!(
                "{first}\t{second}\t{}\t{}\n",
                counts.map(|count| count.to_string()).join("\t"),
                kind.name()
            );
        }
        file.write_all(text.as_bytes())
            .context("write it", file.path())
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn read(mut lines: Lines) -> Result<Self> {
        const REMEDY: &str = "restore the file, or train the lexicon model again";
        let (mut promised, mut filtered, mut phrases) = (None, false, BTreeMap::new());
        while let Some(line) = lines.read()? {
            let fields: Vec<&str> = line.text.split_ascii_whitespace().collect();
            let faulty = || {
                line.error(format!(
                    "{} is not a line of a saved lexicon; {REMEDY}",
                    excerpt(line.text)
                ))
            };
            match fields[..] {
                [] | [_, _, "c1", ..] => {}
                [MAGIC, format @ ("1" | "2"), count] => {
                    (promised, filtered) = (count.parse().ok(), format == "2")
                }
                [MAGIC, format, ..] => {
                    return Err(line.error(format!(
                        "has format {format}, and this release reads 2; upgrade phrasemark"
                    )));
                }
                [first, second, c1, c2, c3, c4, c5, stated] => {
                    let counts: Option<Vec<u64>> = [c1, c2, c3, c4, c5]
                        .iter()
                        .map(|count| count.parse().ok())
                        .collect();
                    let entry = counts
                        .and_then(|counts| counts.try_into().ok())
                        .zip(Kind::ALL.into_iter().find(|kind| kind.name() == stated));
                    let counts =
                        entry.filter(|(counts, kind)| filtered || Kind::by_paper(*counts) == *kind);
                    phrases.insert(
                        (first.to_owned(), second.to_owned()),
                        counts.ok_or_else(faulty)?,
                    );
                }
                _ => return Err(faulty()),
            }
        }
        if promised != Some(phrases.len()) {
            return Err(Error::in_file(
                lines.path(),
                format!(
                    "holds {} phrases, which its first line does not promise; {REMEDY}",
                    phrases.len()
                ),
            ));
        }
        Ok(Self::new(phrases))
    }
}
