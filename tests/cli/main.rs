//! End-to-end tests of the binary. None needs a network or any real data.

mod bad_input;
mod commands;
mod published;
mod reproduce;
mod sandbox;
mod second_paper;
mod stored;
