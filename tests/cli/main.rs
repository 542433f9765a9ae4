//! End-to-end tests of the binary. None needs a network or any real data.

mod annotations;
mod bad_input;
mod beyond;
mod cache;
mod columns;
mod commands;
mod compact;
mod corpora;
mod faults;
mod interface;
mod limits;
mod outputs;
mod own_labels;
mod own_text;
mod own_vectors;
mod plan;
mod published;
mod release;
mod reproduce;
mod resources;
mod sandbox;
mod second_paper;
mod stored;
mod tables;
mod tagging;
mod vector_files;
