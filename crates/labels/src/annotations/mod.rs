//! Labels as annotation tools save them.
