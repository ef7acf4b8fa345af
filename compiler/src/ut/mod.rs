//! Type inference and code generation: `+ut`.
