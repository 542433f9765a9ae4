//! Files of vectors as other tools save them.
