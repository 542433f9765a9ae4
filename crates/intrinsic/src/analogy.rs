//! Word analogies by 3CosAdd (Mikolov et al. 2013): a is to b as c is to the word nearest b − a +
//! c.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Lines, Result};
use phrasemark_simd::Level;
use phrasemark_vectors::internal::Search;
use phrasemark_vectors::{Lookup, Vectors};

/// One question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// The heading that it is listed under.
    pub category: String,
    /// a, b, c and the answer.
    pub words: [String; 4],
}

/// A file of questions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analogies {
    /// The questions, of which there is at least one.
    pub questions: Vec<Question>,
}

/// How words are matched to the vocabulary. The defaults are gensim's.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalogyRules {
    /// Only this many words, from the start of the vocabulary, can be in a question or an answer.
    pub cap: usize,
    /// Unless set, words that differ only in case are one word, with the most frequent one's
    /// vector.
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
        let mut questions = Vec::new();
        let mut category = String::from("questions");
        while let Some(line) = lines.read()? {
            let text = line.text.trim();
            if text.is_empty() {
                continue;
            }
            if let Some(heading) = text.strip_prefix(':') {
                category = heading.trim().to_owned();
                continue;
            }
            let words: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
            let Ok(words) = words.try_into() else {
                return Err(line.error(format!(
                    "{} is neither four words with spaces between nor a `: heading`; fix or \
                     remove it",
                    excerpt(line.text)
                )));
            };
            questions.push(Question {
                category: category.clone(),
                words,
            });
        }
        if questions.is_empty() {
            return Err(Error::in_file(
                lines.path(),
                "holds no questions; each is a line of four words",
            ));
        }
        Ok(Self { questions })
    }

    /// Whether each question is answered correctly; `None` if one of its words has no vector.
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
        let find_within_cap = |word: &str| find(word).filter(|row| *row < rules.cap);
        let all_rows: Vec<Option<QuestionRows>> = self
            .questions
            .iter()
            .map(|question| QuestionRows::find(question, find_within_cap))
            .collect();
        let covered: Vec<&QuestionRows> = all_rows.iter().flatten().collect();
        let mut queries = Vec::new();
        for rows in &covered {
            rows.append_query(vectors, &mut queries);
        }

        // When case is ignored, each row stands for the row of its most frequent spelling.
        let canonical: Vec<Option<usize>> = vectors.words().take(rules.cap).map(find).collect();
        let is_allowed = |query: usize, row: usize| {
            canonical[row].is_none_or(|row| !covered[query].is_given(row))
        };
        let search = Search::new(vectors, rules.cap, level);
        let mut results = search.nearest(&queries, 1, is_allowed).into_iter();

        let mut answers = Vec::with_capacity(all_rows.len());
        for rows in &all_rows {
            let Some(rows) = rows else {
                answers.push(None);
                continue;
            };
            let neighbours = results.next().unwrap_or_default();
            let predicted = neighbours
                .first()
                .and_then(|nearest| canonical[nearest.row]);
            answers.push(Some(predicted == Some(rows.answer)));
        }
        answers
    }
}

/// The rows of the words of a question: `a` is to `b` as `c` is to `answer`.
struct QuestionRows {
    a: usize,
    b: usize,
    c: usize,
    answer: usize,
}

impl QuestionRows {
    fn find(question: &Question, row_of: impl Fn(&str) -> Option<usize>) -> Option<Self> {
        let [a, b, c, answer] = &question.words;
        Some(Self {
            a: row_of(a)?,
            b: row_of(b)?,
            c: row_of(c)?,
            answer: row_of(answer)?,
        })
    }

    fn is_given(&self, row: usize) -> bool {
        [self.a, self.b, self.c].contains(&row)
    }

    /// Appends b − a + c, of the words' unit vectors.
    fn append_query(&self, vectors: &Vectors, queries: &mut Vec<f32>) {
        let a = vectors.unit_vector(self.a);
        let b = vectors.unit_vector(self.b);
        let c = vectors.unit_vector(self.c);
        for at in 0..vectors.dim() {
            queries.push(b[at] - a[at] + c[at]);
        }
    }
}
