//! No command loses a user's file.
