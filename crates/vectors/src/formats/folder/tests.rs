use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{folder_files, is_model_folder};
use crate::{Format, Lookup, ReadOptions, Vectors};

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn read(folder: &Path) -> (Vectors, Format) {
    Vectors::read_with(folder, ReadOptions::default()).unwrap()
}

#[track_caller]
fn assert_refused(folder: &Path, message: &str) {
    let error = Vectors::read(folder).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

/// Each word with the first number of its vector.
fn listing(vectors: &Vectors) -> String {
    let rows = 0..vectors.len();
    let entries: Vec<String> = rows
        .map(|row| format!("{}={}", vectors.word(row), vectors.vector(row)[0]))
        .collect();
    entries.join(" ")
}

/// The bytes of a matrix of one column, whose rows hold their own numbers.
fn counting(rows: usize) -> Vec<u8> {
    (0..rows)
        .flat_map(|row| (row as f32).to_le_bytes())
        .collect()
}

struct Tensor<'a> {
    name: &'a str,
    dtype: &'a str,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl<'a> Tensor<'a> {
    fn new(name: &'a str, dtype: &'a str, shape: &[usize], bytes: &[u8]) -> Self {
        Self {
            name,
            dtype,
            shape: shape.into(),
            bytes: bytes.into(),
        }
    }

    fn counting(name: &'a str, rows: usize) -> Self {
        Self::new(name, "F32", &[rows, 1], &counting(rows))
    }
}

fn safetensors(tensors: &[Tensor]) -> Vec<u8> {
    let mut header = json!({ "__metadata__": { "format": "pt" } });
    let mut data = Vec::new();
    for tensor in tensors {
        let offsets = [data.len(), data.len() + tensor.bytes.len()];
        header[tensor.name] =
            json!({ "dtype": tensor.dtype, "shape": tensor.shape, "data_offsets": offsets });
        data.extend(&tensor.bytes);
    }
    let header = header.to_string();
    [
        &(header.len() as u64).to_le_bytes(),
        header.as_bytes(),
        &data,
    ]
    .concat()
}

fn ids(tokens: &str) -> Value {
    let numbered = tokens.split(' ').enumerate();
    numbered.map(|(id, token)| (token, id)).collect()
}

fn word_piece(tokens: &str) -> Value {
    json!({ "model": { "continuing_subword_prefix": "##", "vocab": ids(tokens) } })
}

fn model(tokenizer: &Value, tensors: &[Tensor]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "tokenizer.json", tokenizer.to_string());
    write(folder.path(), "model.safetensors", safetensors(tensors));
    folder
}

fn tokens_of(tokenizer: &Value) -> String {
    let tensors = [
        Tensor::counting("bert.embeddings.position_embeddings.weight", 3),
        Tensor::counting("bert.embeddings.word_embeddings.weight", 20),
    ];
    let (vectors, format) = read(model(tokenizer, &tensors).path());
    assert_eq!(format, Format::HuggingFace);
    listing(&vectors)
}

#[test]
fn word_pieces_keep_their_spelling_and_special_tokens_go() {
    let mut tokenizer = word_piece("[PAD] [unused0] [E1] play ##ing # ###");
    tokenizer["added_tokens"] = json!([
        { "id": 2, "content": "[E1]", "special": true },
        { "id": 7, "content": "covid", "special": false },
    ]);
    assert_eq!(tokens_of(&tokenizer), "play=3 ##ing=4 #=5 ###=6 covid=7");
}

#[test]
fn sentence_pieces_are_respelled_as_word_pieces() {
    let pieces = "<oov> ▁ ▁play ing , ▁a a <0x0A> ▁▁ ▁##".split(' ');
    let vocab: Vec<Value> = pieces.map(|piece| json!([piece, -1.5])).collect();
    let tokenizer = json!({ "model": { "unk_id": 0, "vocab": vocab } });
    assert_eq!(tokens_of(&tokenizer), "play=2 ##ing=3 ,=4 ##,=4 a=5 ##a=6");
}

#[test]
fn byte_level_pieces_are_decoded_and_parts_of_characters_go() {
    let tokenizer = json!({
        "pre_tokenizer": { "type": "Sequence", "pretokenizers": [{ "type": "ByteLevel" }] },
        "model": { "continuing_subword_prefix": "", "vocab": ids("Ġplay ing ĠcafÃ© Ã Ċ Ġ ĠâĤ¬") },
    });
    assert_eq!(tokens_of(&tokenizer), "play=0 ##ing=1 café=2 €=6");
}

#[test]
fn a_vocabulary_with_no_marks_is_one_of_words() {
    let tokenizer = json!({ "model": { "unk_token": "?!", "vocab": ids("?! sun sea") } });
    assert_eq!(tokens_of(&tokenizer), "sun=1 sea=2");
}

#[test]
fn half_precision_and_int8_tables_are_read() {
    for tensor in [
        Tensor::new("embeddings", "F16", &[1, 2], &[0x00, 0x3c, 0x00, 0xc0]),
        Tensor::new("embeddings", "BF16", &[1, 2], &[0x80, 0x3f, 0x00, 0xc0]),
        Tensor::new("embeddings", "I8", &[1, 2], &[0x01, 0xfe]),
    ] {
        let (vectors, _) = read(model(&word_piece("a"), &[tensor]).path());
        assert_eq!(vectors.values(), [1.0, -2.0]);
    }
}

fn clustered_model2vec() -> TempDir {
    let tensors = [
        Tensor::new("mapping", "I32", &[3], bytemuck::cast_slice(&[2, 1, 2])),
        Tensor::new(
            "weights",
            "F64",
            &[3],
            bytemuck::cast_slice(&[0.5, 3.0, 4.0]),
        ),
        Tensor::counting("embeddings", 3),
    ];
    model(&word_piece("a b c"), &tensors)
}

#[test]
fn model2vecs_mapping_and_weights_are_applied() {
    let (vectors, format) = read(clustered_model2vec().path());
    assert_eq!(format, Format::Model2Vec);
    assert_eq!(listing(&vectors), "a=1 b=3 c=8");
}

#[test]
fn a_sharded_module_with_a_list_of_tokens_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let module = folder.path().join("0_Transformer");
    let index = json!({ "weight_map": {
        "decoder.embed_tokens.weight": "absent.safetensors",
        "encoder.embed_tokens.weight": "1.safetensors",
    } });
    write(&module, "model.safetensors.index.json", index.to_string());
    let shard = safetensors(&[Tensor::counting("encoder.embed_tokens.weight", 3)]);
    write(&module, "1.safetensors", shard);
    write(&module, "vocab.txt", "[UNK]\r\nplay\r\n##ing\r\n");
    assert_eq!(listing(&read(folder.path()).0), "play=1 ##ing=2");
    assert!(folder_files(folder.path()).contains(&module.join("1.safetensors")));
}

#[test]
fn a_faulty_model_is_refused_with_its_file_and_cause() {
    let tokenizer = word_piece("a b");
    let refused = |tensor, message| assert_refused(model(&tokenizer, &[tensor]).path(), message);
    refused(
        Tensor::counting("embeddings", 1),
        "model.safetensors: has no vector for",
    );
    refused(Tensor::counting("conv.weight", 2), "has no table of tokens");
    refused(
        Tensor::new("wte.weight", "U8", &[2, 1], &[0, 0]),
        "is U8 of shape [2, 1]",
    );

    let folder = model(&tokenizer, &[Tensor::counting("embeddings", 2)]);
    let folder = folder.path();
    let clip = json!({ "model": { "end_of_word_suffix": "</w>", "vocab": ids("a</w>") } });
    write(folder, "tokenizer.json", clip.to_string());
    assert_refused(folder, "tokenizer.json: marks where words end");
    fs::remove_file(folder.join("tokenizer.json")).unwrap();
    assert_refused(folder, "tokenizer.json: is missing");
    write(
        folder,
        "model.safetensors",
        "version https://git-lfs.example/spec/v1\n",
    );
    assert_refused(folder, "git lfs pull");
    fs::rename(
        folder.join("model.safetensors"),
        folder.join("pytorch_model.bin"),
    )
    .unwrap();
    assert_refused(folder, "pytorch_model.bin: is a PyTorch pickle");
}

#[test]
fn a_folder_of_our_own_matrices_is_no_model() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "model.safetensors", "");
    write(folder.path(), "model.safetensors.words", "");
    assert!(!is_model_folder(folder.path()));
    assert_refused(folder.path(), "is a folder, but not that of");
}

fn npy(rows: usize) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, 1), }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [
        b"\x93NUMPY\x01\x00",
        &length[..],
        header.as_bytes(),
        &counting(rows),
    ]
    .concat()
}

fn key_to_row(entries: &[(u64, u64)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmp::encode::write_map_len(&mut bytes, entries.len() as u32).unwrap();
    for &(key, row) in entries {
        rmp::encode::write_uint(&mut bytes, key).unwrap();
        rmp::encode::write_uint(&mut bytes, row).unwrap();
    }
    bytes
}

/// A `vocab` folder with these words, each with its row.
fn spacy_vocab(entries: &[(&str, u64)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut strings = Vec::new();
    let mut keys = Vec::new();
    for &(word, row) in entries {
        strings.push(word);
        keys.push((murmur2::murmur64a(word.as_bytes(), 1), row));
    }
    write(folder.path(), "strings.json", json!(strings).to_string());
    write(folder.path(), "key2row", key_to_row(&keys));
    write(folder.path(), "vectors", npy(4));
    write(folder.path(), "vectors.cfg", r#"{"mode":"default"}"#);
    folder
}

#[test]
fn spacys_keys_are_its_hashes_and_symbols_in_any_of_its_folders() {
    let package = tempfile::tempdir().unwrap();
    let pipeline = package.path().join("en_tiny-1.0.0");
    let vocab = pipeline.join("vocab");
    write(package.path(), "meta.json", "{}");
    write(&vocab, "vectors", npy(4));
    write(&vocab, "strings.json", r#"["coffee", "unused"]"#);
    // These are spaCy's `nlp.vocab.strings[word]`.
    let keys = [(3_197_928_453_018_144_401, 3), (432, 1), (101, 2), (456, 0)];
    write(&vocab, "key2row", key_to_row(&keys));
    for folder in [package.path(), &pipeline, &vocab] {
        let (vectors, format) = read(folder);
        assert_eq!(format, Format::Spacy);
        assert_eq!(listing(&vectors), "coffee=3 number=1 X=2 _=0");
        assert!(folder_files(folder).contains(&vocab.join("vectors")));
    }
}

#[test]
fn a_case_is_left_out_only_if_look_up_finds_its_vector_anyway() {
    let entries = [
        ("the", 0),
        ("us", 1),
        ("The", 0),
        ("US", 2),
        ("Us", 2),
        ("we", 1),
    ];
    let (vectors, _) = read(spacy_vocab(&entries).path());
    assert_eq!(listing(&vectors), "the=0 us=1 US=2 Us=2 we=1");
    for (word, row) in entries {
        assert_eq!(Lookup::new(&vectors).vector(word).unwrap()[0], row as f32);
    }
}

#[test]
fn only_a_shuffled_list_of_words_is_reordered() {
    let first_words = |rare_words: &[String]| {
        let mut entries: Vec<(&str, u64)> = rare_words.iter().map(|word| (&word[..], 0)).collect();
        entries.extend([("zq", 0), ("THE", 1), ("The", 1), ("the", 1), (",", 2)]);
        let (vectors, _) = read(spacy_vocab(&entries).path());
        vectors.words().take(3).collect::<Vec<_>>().join(" ")
    };
    let mut words: Vec<String> = (0..20_000).map(|number| format!("w{number}")).collect();
    assert_eq!(first_words(&words), "w0 w1 w2");
    words.reverse();
    assert_eq!(first_words(&words), ", the zq");
}

#[test]
fn a_faulty_pipeline_is_refused_with_its_file_and_cause() {
    let refused = |name, content: &[u8], message| {
        let folder = spacy_vocab(&[("a", 0), ("b", 3)]);
        write(folder.path(), name, content);
        assert_refused(folder.path(), message);
    };
    refused(
        "vectors.cfg",
        br#"{"mode":"floret"}"#,
        "these are floret vectors",
    );
    refused("vectors", &npy(0), "vectors: is empty, as in spaCy's `sm`");
    refused("vectors", &npy(2), "key2row: names row 3 of a matrix of 2");
    refused(
        "strings.json",
        b"[]",
        "strings.json: has no word for 2 of the 2 keys",
    );
    refused("key2row", b"\xdf\xff\xff\xff\xff", "key2row: is damaged");
}

#[test]
fn no_damaged_file_of_a_folder_causes_a_panic() {
    for folder in [clustered_model2vec(), spacy_vocab(&[("a", 0), ("b", 3)])] {
        for path in folder_files(folder.path()) {
            let Ok(whole) = fs::read(&path) else { continue };
            let name = path.file_name().unwrap().to_str().unwrap();
            for position in 0..whole.len() {
                fs::write(&path, &whole[..position]).unwrap();
                assert_refused(folder.path(), name);
                for byte in [0, b'9', 0xff] {
                    let mut changed = whole.clone();
                    changed[position] = byte;
                    fs::write(&path, changed).unwrap();
                    let _ = Vectors::read(folder.path());
                }
            }
            fs::write(&path, whole).unwrap();
        }
    }
}
