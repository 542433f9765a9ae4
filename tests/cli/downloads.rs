//! Downloads, against a server on loopback.
