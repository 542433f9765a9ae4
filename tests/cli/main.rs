//! End-to-end tests of the binary. None needs a network or any real data.

mod bad_input;
mod beyond;
mod commands;
mod faults;
mod interface;
mod limits;
mod own_labels;
mod own_text;
mod own_vectors;
mod plan;
mod published;
mod release;
mod reproduce;
mod sandbox;
mod second_paper;
mod stored;
