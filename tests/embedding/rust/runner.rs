//! The runner for Rust. `../README.md` has its input and output.

use std::error::Error;
use std::io::{BufWriter, Write, stdin, stdout};
use std::{env, fs};

use percent_encoding::percent_decode_str;
use phrasemark_runtime::{Classifier, LineBreaks, Tagger};
use serde_json::{Value, json};

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, job, model, batch] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: tag|classify MODEL BATCH".into());
    };
    let mut out = BufWriter::new(stdout().lock());
    let mut lines = stdin().lines();
    if job == "classify" {
        let classifier = Classifier::from_bytes(&fs::read(model)?)?;
        for line in lines {
            let texts: Vec<String> = line?.split('\t').map(decode).collect();
            let labels = classifier.predict_texts(&texts)?.labels().into_iter();
            let answer: Value = labels.map(|own| json!([own.label, own.score])).collect();
            writeln!(out, "{answer}")?;
        }
        return Ok(out.flush()?);
    }
    let tagger = match model.as_str() {
        "english" => Tagger::english()?,
        path => Tagger::from_bytes(&fs::read(path)?)?,
    };
    loop {
        let texts = lines.by_ref().take(batch.parse()?);
        let texts: Vec<String> = texts
            .map(|line| line.map(|line| decode(&line)))
            .collect::<Result<_, _>>()?;
        let found = match &texts[..] {
            [] => return Ok(out.flush()?),
            [text] => vec![tagger.tag(text)],
            texts => tagger.tag_many(texts, LineBreaks::EndParagraph),
        };
        for entities in found {
            let entities = entities.into_iter();
            let answer: Value = entities
                .map(|own| json!([own.kind, own.bytes.start, own.bytes.end, own.score]))
                .collect();
            writeln!(out, "{answer}")?;
        }
    }
}
