//! Macro expansion: `+ap`, `+ax` and `+ah`.
