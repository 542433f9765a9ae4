//! What a run's vectors cover, what they were trained on, and how its classifiers were fitted.

use super::selection::{Selection, distinct, label};
use crate::description::{Description, Units};
use crate::details::{CorpusFacts, Details, Fit, Group, Training};
use crate::experiment::Experiment;
use crate::metric::{ENTITY_TOKEN_COVERAGE, TOKEN_COVERAGE};
use crate::page::Block;
use crate::row::Key;
use crate::summary::{Summary, mean};
use crate::table::{Cell, Table};
use crate::task::Task;

/// The percent of the SPhrase paper's tokens that lie in phrases of 2, 3, 4 and 5 words.
const PAPER_SHARES: [f64; 4] = [2.5, 0.8, 0.3, 0.2];

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    let details = &experiment.results.details;
    vec![
        Block::Table(coverage(experiment)),
        Block::Table(corpora(&details.corpora)),
        Block::Table(phrase_shares(details)),
        Block::Table(trainings(experiment)),
        Block::Table(fits(&details.fits)),
    ]
}

fn group_name(group: Group) -> &'static str {
    match group {
        Group::Sphrase => "SPhrase",
        Group::Grid => "SPhrase, by window",
        Group::Generalized => "Yin and Schütze",
        Group::Beyond => "The ideas for vectors",
        Group::Whole => "Under the stronger tagger",
    }
}

fn coverage(experiment: &Experiment) -> Table {
    let table = Table::new("coverage", "NER tokens that have a vector", "In percent.")
        .with_columns(["Data", "Tokens"]);
    let scores = Selection::of(
        experiment,
        Task::Ner,
        &[TOKEN_COVERAGE, ENTITY_TOKEN_COVERAGE],
    );
    scores.pivot(table, &[label::dataset, covered_tokens], label::system)
}

fn covered_tokens(key: &Key) -> String {
    if key.metric == TOKEN_COVERAGE {
        "all".into()
    } else {
        "in entities".into()
    }
}

fn corpora(corpora: &[CorpusFacts]) -> Table {
    let caption = "An article is dropped if it shares a run of 13 words with any task's text.";
    let mut table = Table::new("corpus", "The training text", caption)
        .with_columns(["Count"])
        .with_columns(corpora.iter().map(|corpus| group_name(corpus.group)));
    let mut add_row = |name: &str, count: fn(&CorpusFacts) -> Option<u64>| {
        if corpora.iter().any(|corpus| count(corpus).is_some()) {
            let mut cells = vec![Cell::from(name)];
            cells.extend(corpora.iter().map(count).map(Cell::from));
            table.rows.push(cells);
        }
    };
    add_row("Documents read", |corpus| Some(corpus.documents));
    add_row("Dropped for overlap", |corpus| Some(corpus.overlapping));
    add_row("Repeated paragraphs dropped", |corpus| {
        Some(corpus.repeated_paragraphs)
    });
    add_row("Tokens", |corpus| Some(corpus.tokens));
    add_row("Marked phrases", |corpus| {
        Some(saturating_sum(&corpus.phrases_by_length))
    });
    add_row("Links of over 10 tokens", |corpus| {
        Some(corpus.long_phrases)
    });
    add_row("Lexicon phrases found", |corpus| corpus.lexicon_phrases);
    add_row("Of those, continuous", |corpus| corpus.continuous_phrases);
    table
}

/// The counts come from a file, so they may be large enough to overflow.
fn saturating_sum<'a>(counts: impl IntoIterator<Item = &'a u64>) -> u64 {
    counts.into_iter().copied().fold(0, u64::saturating_add)
}

fn phrase_shares(details: &Details) -> Table {
    let caption = "In percent of all tokens. The paper has under 0.1 in longer phrases.";
    let mut table = Table::new("phrase-shares", "Tokens in phrases, by length", caption)
        .with_columns(["Words", "Here", "Paper"]);
    let Some(corpus) = details.corpus(Group::Sphrase) else {
        return table;
    };
    let shares: Vec<f64> = corpus
        .phrase_tokens()
        .map(|tokens| corpus.percent_of_tokens(tokens))
        .collect();
    for (length, (ours, theirs)) in (2..).zip(shares.iter().zip(PAPER_SHARES)) {
        let length = Cell::from(length.to_string());
        table
            .rows
            .push(vec![length, Cell::Score(*ours), Cell::Score(theirs)]);
    }
    let longer = shares.iter().skip(PAPER_SHARES.len()).sum();
    table
        .rows
        .push(vec!["6 to 10".into(), Cell::Score(longer), Cell::Missing]);
    table
}

fn trainings(experiment: &Experiment) -> Table {
    let caption = "Means over seeds. Systems share text and epochs, but not the number of pairs \
        that those give.";
    let mut table = Table::new("training", "What each system trained on", caption)
        .with_columns(["For", "System", "Window", "Seeds"])
        .with_columns(["Vectors", "Million pairs", "Last loss"]);
    let trainings = &experiment.results.details.training;
    for seeds in trainings
        .chunk_by(|a, b| a.group == b.group && a.system == b.system && a.window == b.window)
    {
        let first = &seeds[0];
        let million_pairs: Vec<f64> = seeds.iter().map(|seed| seed.pairs as f64 / 1e6).collect();
        let last_losses: Vec<f64> = seeds
            .iter()
            .filter_map(|seed| seed.losses.last().copied())
            .collect();
        table.rows.push(vec![
            group_name(first.group).into(),
            Cell::from(&first.system),
            context_window(&experiment.description, first).into(),
            Cell::count(seeds.len()),
            Cell::Count(first.words),
            mean(&million_pairs).into(),
            mean(&last_losses).into(),
        ]);
    }
    table
}

fn context_window(description: &Description, training: &Training) -> Option<u64> {
    let units = description
        .system(&training.system)
        .and_then(|system| system.units);
    if units == Some(Units::SkipBigrams) {
        return None;
    }
    match training.window {
        Some(grid_window) => Some(grid_window as u64),
        None => Some(description.training(training.group)?.window),
    }
}

fn fits(fits: &[Fit]) -> Table {
    let caption = "The values of C that held-out training rows chose, and the fits that stopped \
        short of the optimum.";
    let mut table = Table::new("fits", "Logistic regressions", caption).with_columns([
        "Data",
        "System",
        "Least C",
        "Greatest C",
        "Unconverged",
    ]);
    for key in distinct(fits.iter().map(|fit| &fit.key)) {
        let own: Vec<&Fit> = fits.iter().filter(|fit| fit.key == *key).collect();
        let costs: Vec<f64> = own.iter().flat_map(|fit| &fit.costs).copied().collect();
        let costs = Summary::of(&costs);
        let unconverged = saturating_sum(own.iter().map(|fit| &fit.unconverged));
        table.rows.push(vec![
            Cell::from(&key.dataset),
            Cell::from(&key.system),
            costs.map(|costs| costs.min).into(),
            costs.map(|costs| costs.max).into(),
            Cell::Count(unconverged),
        ]);
    }
    table
}
