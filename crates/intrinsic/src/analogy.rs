//! Word analogies by 3CosAdd (Mikolov et al. 2013): a is to b as c is to the word nearest b − a + c.

use phrasemark_io::{Error, Lines, Result, excerpt};
use phrasemark_simd::Level;
use phrasemark_vectors::{Lookup, Search, Vectors};

/// One question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// The heading that it stands under.
    pub category: String,
    /// a, b, c and the answer.
    pub words: [String; 4],
}

/// A file of questions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analogies {
    /// There is at least one.
    pub questions: Vec<Question>,
}

/// Which words take part. The defaults are gensim's.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalogyRules {
    /// Only this many words, from the top of the table, can be in a question or an answer.
    pub cap: usize,
    /// Unless set, words that differ only in case are one word, with the most frequent one's vector.
    pub exact_case: bool,
}

impl Default for AnalogyRules {
    fn default() -> Self {
        Self {
            cap: 300_000,
            exact_case: false,
        }
    }
}

impl Analogies {
    /// Reads word2vec's format: four words a line, under headings such as `: capital-world`.
    pub fn read(mut lines: Lines) -> Result<Self> {
        let (mut questions, mut category) = (Vec::new(), String::from("questions"));
        while let Some(line) = lines.read()? {
            let words: Vec<String> = line.text.split_whitespace().map(str::to_owned).collect();
            if let Some(heading) = line.text.trim_start().strip_prefix(':') {
                heading.trim().clone_into(&mut category);
            } else if !words.is_empty() {
                let problem = || {
                    format!(
                        "{} is neither four words with spaces between nor a `: heading`; mend or remove it",
                        excerpt(line.text)
                    )
                };
                questions.push(Question {
                    category: category.clone(),
                    words: words.try_into().map_err(|_| line.error(problem()))?,
                });
            }
        }
        if questions.is_empty() {
            return Err(Error::in_file(
                lines.path(),
                "holds no questions; each is a line of four words",
            ));
        }
        Ok(Self { questions })
    }

    /// Whether each question is answered rightly; `None` if one of its words has no vector.
    ///
    /// The question's own three words are never the answer.
    pub fn answer(
        &self,
        vectors: &Vectors,
        rules: &AnalogyRules,
        level: Level,
    ) -> Vec<Option<bool>> {
        let lookup = Lookup::new(vectors);
        let find = |word: &str| {
            if rules.exact_case {
                vectors.row(word)
            } else {
                lookup.row_ignoring_case(word)
            }
        };
        let same_as: Vec<Option<usize>> = vectors.words().take(rules.cap).map(find).collect();
        let rows_of = |question: &Question| {
            let [a, b, c, d] = question
                .words
                .each_ref()
                .map(|word| find(word).filter(|row| *row < rules.cap));
            Some([a?, b?, c?, d?])
        };
        let rows: Vec<Option<[usize; 4]>> = self.questions.iter().map(rows_of).collect();
        let covered: Vec<[usize; 4]> = rows.iter().flatten().copied().collect();
        let mut queries = Vec::new();
        for rows in &covered {
            let [a, b, c] = [0, 1, 2].map(|at| vectors.unit_vector(rows[at]));
            queries.extend((0..vectors.dim()).map(|at| b[at] - a[at] + c[at]));
        }
        let allowed = |query: usize, row: usize| {
            !covered[query][..3]
                .iter()
                .any(|given| same_as[row] == Some(*given))
        };
        let mut best = Search::new(vectors, rules.cap, level)
            .nearest(&queries, 1, allowed)
            .into_iter();
        let mut is_right = |rows: [usize; 4]| {
            best.next()
                .is_some_and(|best| best.iter().any(|word| same_as[word.row] == Some(rows[3])))
        };
        rows.into_iter()
            .map(|rows| rows.map(&mut is_right))
            .collect()
    }
}
