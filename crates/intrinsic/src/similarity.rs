//! Word similarity: how well cosines rank pairs that people have rated.

use phrasemark_io::{Error, Lines, Result, excerpt};
use phrasemark_vectors::Lookup;
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

/// Parts of the usual names of the ratings' column. Any other word there is a fault in a rating.
const HEADINGS: [&str; 8] = ["score", "sim", "rat", "human", "mean", "rel", "gold", "value"];

/// Pairs of words with their ratings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RatedPairs {
    /// There is at least one.
    pub pairs: Vec<([String; 2], f64)>,
}

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl RatedPairs {
    /// Reads two words and a rating on each line, parted by tabs, semicolons, commas or spaces.
    /// `#` starts a comment, and the first row may name the columns.
    pub fn read(mut lines: Lines) -> Result<Self> {
        let mut pairs = Vec::new();
        while let Some(line) = lines.read()? {
            let separator =
                ['\t', ';', ','].into_iter().find(|mark| line.text.matches(*mark).count() >= 2).unwrap_or(' ');
            let fields: Vec<&str> = line
                .text
                .split(separator)
                .map(|field| field.trim().trim_matches('"'))
                .filter(|field| !field.is_empty())
                .collect();
            if fields.first().is_none_or(|first| first.starts_with('#')) {
                continue;
            }
            // Where commas do not part the columns, one in a number is a decimal comma.
            let rating = fields
                .last()
                .and_then(|rating| rating.replace(',', ".").parse::<f64>().ok())
                .filter(|rating| rating.is_finite());
            match (&fields[..], rating) {
                ([first, second, _], Some(rating)) => pairs.push(([(*first).into(), (*second).into()], rating)),
                ([_, _, name], None)
                    if pairs.is_empty() && HEADINGS.iter().any(|part| name.to_lowercase().contains(part)) =>
                {
                    line.warn("skipped as a row of column names")
                }
                _ => {
                    return Err(line.error(format!(
                        "{} is not two words and a number; keep just those three columns, and no title",
                        excerpt(line.text)
                    )));
                }
            }
        }
        if pairs.is_empty() {
            return Err(Error::in_file(lines.path(), "holds no pairs; each is a line with two words and a rating"));
        }
        Ok(Self { pairs })
    }

    /// Spearman's ρ over the pairs whose words both have vectors, and how many those are.
    /// There is no ρ if the cosines or the ratings are all equal. Case is ignored.
    pub fn correlate(&self, lookup: &Lookup) -> (Option<f64>, usize) {
        let unit = |word: &String| lookup.unit_vector_ignoring_case(word);
        let scored = self
            .pairs
            .iter()
            .filter_map(|([first, second], rating)| Some((f64::from(dot(&unit(first)?, &unit(second)?)), *rating)));
        let (cosines, ratings): (Vec<f64>, Vec<f64>) = scored.unzip();
        let covered = cosines.len();
        let [a, b] = [cosines, ratings].map(|values| Data::new(values).ranks(RankTieBreaker::Average));
        (
            Some(a.iter().covariance(b.iter()) / (a.iter().std_dev() * b.iter().std_dev()))
                .filter(|rho| rho.is_finite()),
            covered,
        )
    }
}
