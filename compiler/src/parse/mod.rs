//! The parser: `+vast`.
