//! Scores the built-in tagger on the test sets, and writes its card.

use phrasemark::labels::Dataset;
use phrasemark::ner::{Card, SetScore};
use phrasemark::{Environment, Result, Tagger};

use crate::tagger::open_with_three_types;

/// Each test set's name and file.
const TEST_SETS: [(&str, &str); 3] = [
    (
        "Universal NER English-EWT, test",
        "uner-en-ewt/en_ewt-ud-test.iob2",
    ),
    ("Broad Twitter Corpus, test", "btc/btc.test"),
    ("Wikigold", "wikigold/wikigold.conll.txt"),
];
const DATA: [&str; 4] = [
    "English Wikipedia articles, with names that rules and a classifier labelled from their links",
    "the training set of Universal NER English-EWT (web text)",
    "the training set of the Broad Twitter Corpus",
    "the training set of WNUT-17 (social media)",
];
const LICENCE: &str = "CC BY-SA 4.0";
const CREDITS: [&str; 4] = [
    "Wikipedia's contributors (CC BY-SA 3.0)",
    "Mayhew et al. (2024), on text from UD English-EWT (CC BY-SA 4.0)",
    "Derczynski, Bontcheva and Roberts (2016) (CC BY 4.0)",
    "Derczynski, Nichols, van Erp and Limsopatham (2017) (CC BY 4.0)",
];
const WEAK_SPOTS: [&str; 6] = [
    "It knows only English, and only people, places and organisations.",
    "Organisations are its weakest type, above all bands, and teams that go by the name of a town.",
    "It misses more names in text with no capitals, above all names that are also ordinary words.",
    "Its Wikipedia is a sample of older revisions, so it knows recent names only by their context.",
    "It knows best the names that English Wikipedia mentions most. It has not been tested for bias.",
    "It misses some names in any text, so it cannot anonymise text without a person's check.",
];

pub fn card(tagger: &Tagger, train: &Dataset, environment: &Environment) -> Result<Card> {
    let mut card = Card::default();
    card.data = DATA.map(String::from).into();
    card.licence = Some(LICENCE.into());
    card.credits = CREDITS.map(String::from).into();
    card.weak_spots = WEAK_SPOTS.map(String::from).into();
    for (name, file) in TEST_SETS {
        let mut set = open_with_three_types(file, environment)?;
        card.scores
            .push(SetScore::of(tagger, train, &set)?.for_card(name));
        for token in set
            .sentences
            .iter_mut()
            .flat_map(|sentence| &mut sentence.tokens)
        {
            *token = token.to_lowercase();
        }
        card.scores
            .push(SetScore::of(tagger, train, &set)?.for_card(format!("{name}, in lower case")));
    }
    Ok(card)
}

/// The card as a page of Markdown.
pub fn page(card: &Card) -> String {
    let list = |items: &[String]| {
        items
            .iter()
            .map(|item| format!("- {item}\n"))
            .collect::<String>()
    };
    let scores = card.scores.iter();
    let rows: String = scores
        .map(|score| {
            format!(
                "| {} | {:.2} | {:.2} |\n",
                score.set, score.f1, score.name_list_f1
            )
        })
        .collect();
    format!(
        "# The built-in English tagger\n\n\
         It finds people (`PER`), places (`LOC`) and organisations (`ORG`) in English text.\n\
         `just models` makes it and this page, and `phrasemark model info model:english` prints the same facts.\n\n\
         ## Data\n\n{}\nIt has learnt nothing from CoNLL-2003, from Wikigold, or from another model's weights.\n\n\
         ## Licence and credits\n\n`base.bin` and `tagger.bin` are under {LICENCE}. Credit is due to:\n\n{}\n\
         ## Scores\n\nF1 of exact entities of the three types, on each set's own tokens. The baseline is a list of\n\
         the names in the training data.\n\n| Set | Tagger | Baseline |\n|---|---:|---:|\n{rows}\n\
         ## Weak spots\n\n{}",
        list(&card.data),
        list(&card.credits),
        list(&card.weak_spots),
    )
}
