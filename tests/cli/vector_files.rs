//! The quirks of other tools' files of vectors.

use crate::sandbox::Sandbox;

fn words_of(content: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("v", content).ok("vectors convert v w.npy");
    sandbox
        .text("w.npy.words")
        .lines()
        .map(String::from)
        .collect()
}

#[test]
fn gloves_quirks_and_a_data_frames_header_are_read() {
    assert_eq!(
        words_of("2 2\nthe 0.1 0.2\nof 0.3 0.4\n<unk> 0.2 0.3\n"),
        ["the", "of", "<unk>"]
    );
    assert_eq!(words_of("a 1 2\n. . . 1 2\n"), ["a", ". . ."]);
    assert_eq!(words_of("at a@b.org 1 2\n7 1 2\n"), ["at a@b.org", "7"]);
    for header in ["word\t0\t1", "\t0\t1", "token V1 V2"] {
        assert_eq!(words_of(&format!("{header}\na\t1\t2\n")), ["a"]);
    }
    Sandbox::new()
        .write("v", "1 2\na 1 2\nb 1 2\n")
        .fails(1, "vectors info v", "promises 1 words");
}

#[test]
fn half_precision_and_xz_are_read() {
    let sandbox = Sandbox::new();
    for (kind, values) in [
        ("F16", [0x00, 0x3c, 0x00, 0xc0]),
        ("BF16", [0x80, 0x3f, 0x00, 0xc0]),
    ] {
        let header = format!(r#"{{"m":{{"dtype":"{kind}","shape":[1,2],"data_offsets":[0,4]}}}}"#);
        sandbox
            .write(
                "m",
                [
                    &(header.len() as u64).to_le_bytes(),
                    header.as_bytes(),
                    &values,
                ]
                .concat(),
            )
            .write("m.words", "a\n");
        assert_eq!(sandbox.ok("vectors get m a"), "a 1 -2\n");
    }
    sandbox.ok("vectors convert m v.vec.xz");
    let packed = sandbox.read("v.vec.xz");
    assert!(packed.starts_with(b"\xfd7zXZ"));
    assert_eq!(sandbox.ok("vectors get v.vec.xz a"), "a 1 -2\n");
    sandbox
        .write("cut.xz", &packed[..packed.len() - 20])
        .fails(1, "vectors info cut.xz", "cut.xz");
}

#[test]
fn the_true_cause_is_named() {
    let sandbox = Sandbox::new();
    let settings = [100_u32, 5, 5, 5, 5, 1, 2, 2, 2_000_000, 3, 6, 100];
    sandbox
        .write("old.bin", settings.map(u32::to_le_bytes).concat())
        .fails(1, "vectors info old.bin", "no magic number");
    sandbox.write("zeros", "the 0 0\nof 0 0\n").fails(
        1,
        "eval paraphrase zeros --profile sample",
        "every value is zero, so",
    );
}

/// Makes the model2vec folder `m`, with a vector for each of a few words.
fn write_model2vec(sandbox: &Sandbox, values: [f32; 8]) {
    let header = r#"{"embeddings":{"dtype":"F32","shape":[4,2],"data_offsets":[0,32]}}"#;
    let mut weights = (header.len() as u64).to_le_bytes().to_vec();
    weights.extend(header.bytes());
    weights.extend(values.into_iter().flat_map(f32::to_le_bytes));
    let tokenizer = r#"{"model":{"vocab":{"the":0,"of":1,"in":2,"and":3}}}"#;
    sandbox
        .write("m/model.safetensors", weights)
        .write("m/tokenizer.json", tokenizer);
}

const MODEL_VALUES: [f32; 8] = [1.0, 0.0, 1.0, 1.0, 0.0, 1.0, -1.0, 0.5];

#[test]
fn a_tagger_trains_on_a_models_folder_and_replaces_none_of_its_parts() {
    let sandbox = Sandbox::new();
    write_model2vec(&sandbox, MODEL_VALUES);
    let train = "ner train data:sample/ner-train.conll --vectors m --hidden 2 --epochs 1 -o";
    sandbox.ok(&format!("{train} tagger"));
    sandbox.fails(
        2,
        &format!("{train} m/model.safetensors"),
        "is also an input",
    );
}

#[test]
fn a_models_folder_is_described_converted_and_scored_as_one_table() {
    let sandbox = Sandbox::new();
    write_model2vec(&sandbox, MODEL_VALUES);
    assert_eq!(sandbox.json("vectors info m")["format"], "model2vec");
    sandbox.fails(1, "vectors info m --format text", "leave out --format");
    sandbox.ok("vectors convert m/ v.vec");
    assert_eq!(sandbox.ok("vectors get v.vec of"), "of 1 1\n");

    sandbox.write("pairs", "the\tof\t3\nthe\tin\t2\nthe\tand\t1\n");
    let score = || {
        let results = sandbox.json("eval similarity m --pairs pairs");
        results["results"][0]["values"][0].as_f64().unwrap()
    };
    assert!(score() > 99.0);
    // The cache must notice a change inside the folder.
    write_model2vec(&sandbox, [1.0, 0.0, -1.0, 0.5, 0.0, 1.0, 1.0, 1.0]);
    assert!(score() < -99.0);

    let results = sandbox.json("compare m v.vec --profile sample --only ner --seeds 2");
    assert!(results.to_string().contains("model2vec"));
}
