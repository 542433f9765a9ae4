//! Memory limits and progress in logs.
