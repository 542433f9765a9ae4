//! The cache never serves a false result.
