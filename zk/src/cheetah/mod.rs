//! The Cheetah curve, and Schnorr signatures on it. Nothing here takes constant time.

mod curve;
mod schnorr;
mod sextic;

pub use curve::{ORDER, Point};
pub use schnorr::{Signature, Signed, all_valid, sign};
pub use sextic::Sextic;
