//! Reads files with a text on each line: fastText's, those with the label first, and plain ones.

use std::sync::Arc;
use std::time::Duration;

use phrasemark_io::{Error, Line, Lines, Result};
use phrasemark_table::Sample;
use phrasemark_table::internal::Replay;

use crate::cells::{FASTTEXT_PREFIX, distinct, is_number, labels_in};
use crate::options::{Layout, ReadOptions};
use crate::record::{Field, FieldValue, Record};
use crate::wanted::{Need, Wanted};

/// Where a line has its labels.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LabelPlace {
    Nowhere,
    Prefixed,
    FirstWord,
    /// In the first word, before its colon.
    CoarseClass,
}

pub(crate) struct LineRecords<'a> {
    lines: Replay<'a>,
    place: LabelPlace,
    need: Need,
    text_name: Arc<str>,
    label_name: Arc<str>,
}

/// A line's first word, and the rest.
pub(crate) fn split_first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word, rest.trim_start())
}

/// The coarse class of a label such as TREC's `NUM:dist`.
pub(crate) fn coarse_class(label: &str) -> Option<&str> {
    let (coarse, fine) = label.split_once(':')?;
    let is_all =
        |part: &str, test: fn(&u8) -> bool| !part.is_empty() && part.as_bytes().iter().all(test);
    (is_all(coarse, u8::is_ascii_uppercase) && is_all(fine, u8::is_ascii_lowercase))
        .then_some(coarse)
}

impl<'a> LineRecords<'a> {
    pub fn new(
        layout: Layout,
        sample: Sample,
        lines: Lines<'a>,
        options: &ReadOptions,
        wanted: &Wanted,
    ) -> Result<Self> {
        let place = match layout {
            Layout::FastText => LabelPlace::Prefixed,
            Layout::LabelFirst if takes_coarse_classes(&sample, options, wanted) => {
                LabelPlace::CoarseClass
            }
            Layout::LabelFirst => LabelPlace::FirstWord,
            _ => LabelPlace::Nowhere,
        };
        let path = sample.path();
        check_suits(place, options, wanted).map_err(|problem| Error::in_file(path, problem))?;
        let path = path.display();
        match place {
            LabelPlace::Nowhere => log::info!("{path}: a text on each line"),
            LabelPlace::Prefixed => log::info!("{path}: fastText's lines"),
            LabelPlace::FirstWord => log::info!("{path}: a label and then a text on each line"),
            LabelPlace::CoarseClass if wanted.known_labels.is_empty() => log::warn!(
                "{path}: TREC's `COARSE:fine` labels, of which the coarse class is read; pass \
                 --whole-labels for the fine ones"
            ),
            LabelPlace::CoarseClass => {
                log::info!("{path}: TREC's lines, read for their coarse class")
            }
        }
        Ok(Self {
            lines: Replay::new(sample, lines),
            place,
            need: wanted.need,
            text_name: "text".into(),
            label_name: "label".into(),
        })
    }

    pub fn read(&mut self, label_separator: Option<&str>) -> Result<Option<Record>> {
        while let Some(line) = self.lines.read()? {
            // In plain text a blank line is an input too, so that the answers keep their lines.
            if self.place != LabelPlace::Nowhere && line.text.trim().is_empty() {
                continue;
            }
            let mut record = parse(line, self.place, label_separator);
            match self.need {
                Need::Inputs => self.add_fields(&mut record),
                Need::Predicted => {
                    record.predicted = std::mem::take(&mut record.labels);
                    // What follows a predicted label may be nothing, or its probability.
                    record
                        .texts
                        .retain(|text| !text.split_whitespace().all(is_number));
                }
                _ => {}
            }
            return Ok(Some(record));
        }
        Ok(None)
    }

    fn add_fields(&self, record: &mut Record) {
        record.fields.push(Field {
            name: Arc::clone(&self.text_name),
            value: FieldValue::Text(record.texts[0].clone()),
            is_gold: false,
        });
        if self.place == LabelPlace::Nowhere {
            return;
        }
        let value = match serde_json::value::to_raw_value(&record.labels) {
            Ok(list) if record.labels.len() > 1 => FieldValue::Json(list),
            _ => FieldValue::Text(record.labels.concat()),
        };
        record.fields.push(Field {
            name: Arc::clone(&self.label_name),
            value,
            is_gold: true,
        });
    }

    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        self.lines.is_idle(limit)
    }
}

fn takes_coarse_classes(sample: &Sample, options: &ReadOptions, wanted: &Wanted) -> bool {
    let knows_fine = wanted
        .known_labels
        .iter()
        .any(|label| coarse_class(label).is_some());
    let first_words = sample.lines().map(|line| split_first_word(line.text).0);
    let mut labels = first_words.filter(|word| !word.is_empty());
    !options.whole_labels && !knows_fine && labels.all(|label| coarse_class(label).is_some())
}

fn check_suits(
    place: LabelPlace,
    options: &ReadOptions,
    wanted: &Wanted,
) -> Result<(), &'static str> {
    let selection = &options.selection;
    if wanted.text_count == Some(2) && wanted.need.texts() {
        Err("has one text on each line, and the classifier takes pairs; put a tab between the two")
    } else if wanted.need == Need::Both {
        Err("has no predictions beside its gold labels; give two files as --gold and --pred")
    } else if place == LabelPlace::Nowhere && wanted.need != Need::Inputs {
        Err("is read as lines of text, which have no labels; choose another --layout")
    } else if selection.text_columns.len() > 1 {
        Err(
            "has one text on each line, so it has no columns for a pair; give a table or JSON Lines",
        )
    } else {
        Ok(())
    }
}

fn parse(line: Line, place: LabelPlace, label_separator: Option<&str>) -> Record {
    let mut record = Record {
        line: line.number,
        ..Record::default()
    };
    match place {
        LabelPlace::Nowhere => record.texts.push(line.text.into()),
        LabelPlace::Prefixed => {
            let mut labels = Vec::new();
            let mut words = Vec::new();
            for word in line.text.split_whitespace() {
                match word.strip_prefix(FASTTEXT_PREFIX) {
                    Some(label) => labels.push(label),
                    None => words.push(word),
                }
            }
            record.labels = distinct(labels);
            record.texts.push(words.join(" "));
        }
        LabelPlace::FirstWord | LabelPlace::CoarseClass => {
            let (word, text) = split_first_word(line.text);
            let coarse = coarse_class(word).filter(|_| place == LabelPlace::CoarseClass);
            record.labels = labels_in(coarse.unwrap_or(word), label_separator);
            record.texts.push(text.into());
        }
    }
    record
}
