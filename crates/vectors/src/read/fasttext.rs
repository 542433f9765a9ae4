//! fastText's `.bin`, versions 11 and 12: settings, dictionary, input matrix and output matrix.
//!
//! The input matrix has a row for each word, and then one for each bucket of character n-grams. A
//! word's vector is the mean of its own row and its n-grams' rows.

use std::io::{self, BufRead, Read};
use std::path::Path;

use phrasemark_io::{Context, Error, Reader, Result, decode};

use super::rows::{MAX_WORD, Pile, Rows, is_finite, read_row};
use crate::Vectors;
use crate::format::FASTTEXT;
use crate::subwords::Subwords;

const SUPERVISED: u32 = 3;

struct Fields<'a>(Reader<'a>, &'a Path);

impl Fields<'_> {
    fn take<T: bytemuck::Pod>(&mut self) -> Result<T> {
        let mut value = T::zeroed();
        self.0
            .read_exact(bytemuck::bytes_of_mut(&mut value))
            .context("read it", self.1)
            .map(|()| value)
    }

    fn damaged(&self, what: &str) -> Error {
        Error::in_file(
            self.1,
            format!("is a fastText model {what}; copy or download it again"),
        )
    }

    fn word(&mut self) -> Result<Vec<u8>> {
        let mut word = Vec::new();
        self.0
            .by_ref()
            .take(MAX_WORD as u64 + 1)
            .read_until(0, &mut word)
            .context("read it", self.1)?;
        if word.pop() != Some(0) {
            return Err(self.damaged("that is truncated, or has a word of over 10,000 bytes"));
        }
        // Its count, and whether it is a label.
        self.take::<[u8; 9]>().map(|_| word)
    }

    fn matrix(&mut self, rows: u32, dim: usize) -> Result<Vec<f32>> {
        let (mut pile, mut row) = (Pile::default(), vec![0.0; dim]);
        for _ in 0..rows {
            read_row(&mut self.0, &mut row).context("read it", self.1)?;
            pile.extend(&row).context("hold it in memory", self.1)?;
        }
        pile.into_vec().context("hold it in memory", self.1)
    }
}

/// Whether a file starts with fastText's settings alone: dimension, window, epochs, minimum count, negatives, word
/// n-grams, and then a loss and a model that are each from 1 to 3.
pub(super) fn lacks_magic_number(head: &[u8]) -> bool {
    let Some(settings) = head.get(..32).map(bytemuck::pod_read_unaligned::<[u32; 8]>) else {
        return false;
    };
    settings[..6].iter().all(|setting| *setting < 1 << 16)
        && settings[6..].iter().all(|choice| (1..=3).contains(choice))
}

pub(super) fn read(reader: Reader, mut rows: Rows) -> Result<Vectors> {
    let path = rows.path.clone();
    let mut file = Fields(reader, &path);
    let [
        magic,
        version,
        dim,
        _,
        _,
        _,
        _,
        _,
        _,
        model,
        buckets,
        shortest,
        longest,
        _,
        _,
        _,
    ] = file.take::<[u32; 16]>()?;
    if magic != FASTTEXT || !(11..=12).contains(&version) {
        return Err(Error::in_file(
            &path,
            "is not a fastText model of version 11 or 12; give its .vec file",
        ));
    }
    rows.start(None, dim.into())?;
    let ([entries, words, _], [_, pruned]) = (file.take::<[u32; 3]>()?, file.take::<[i64; 2]>()?);
    let mut names = (0..entries)
        .map(|_| file.word())
        .collect::<Result<Vec<_>>>()?;
    if pruned >= 0 || file.take::<u8>()? != 0 {
        return Err(Error::in_file(
            &path,
            "is a quantised fastText model (.ftz), which is not read; give the .bin or the .vec",
        ));
    }
    if words > entries
        || file.take::<[u64; 2]>()? != [u64::from(words) + u64::from(buckets), dim.into()]
    {
        return Err(file.damaged("whose matrix does not fit its dictionary"));
    }
    names.truncate(words as usize);
    let (own, shared) = (
        file.matrix(words, rows.dim)?,
        file.matrix(buckets, rows.dim)?,
    );
    // Version 11 stored lengths of n-grams that its classifiers did not use.
    let has_subwords = buckets > 0 && longest > 0 && (version, model) != (11, SUPERVISED);
    let subwords = has_subwords.then(|| {
        Subwords::new([shortest, longest], rows.dim, shared)
            .ok_or_else(|| file.damaged("with unsound subwords"))
    });
    let subwords = subwords.transpose()?;
    if !is_finite(&own) {
        return Err(file.damaged("with values that are not finite"));
    }
    for (name, row) in names.iter().zip(own.chunks(rows.dim)) {
        // The end of a line is a word with no n-grams.
        let whole = subwords
            .as_ref()
            .filter(|_| name != b"</s>")
            .and_then(|subwords| subwords.mean(name, Some(row)));
        rows.add(&decode(name), whole.as_deref().unwrap_or(row), None)?;
    }
    drop(own);
    // The output matrix is not needed, but a file that lacks it has been cut short.
    let (_, [height, width]) = (file.take::<u8>()?, file.take::<[u64; 2]>()?);
    if Some(io::copy(&mut file.0, &mut io::sink()).context("read it", &path)?)
        < height.checked_mul(width.saturating_mul(4))
    {
        rows.skip(file.damaged("that is truncated"))?;
    }
    let mut vectors = rows.finish()?;
    vectors.subwords = subwords;
    Ok(vectors)
}
