//! Subject knowledge analysis: a formula in, SSA functions out. It runs nothing.
//!
//! A function is a formula together with a shape: which parts of its subject are known code, and
//! which arrive in registers. Analysis walks the formula once over that symbolic subject. Cells
//! stay virtual until something needs them whole, so a known call builds no core. It is lazy: a
//! call site only names its callee, which is analysed when it first runs.

mod build;
mod fingerprint;
mod ids;
mod jet;
mod print;
mod program;
mod registry;
mod site;
mod sock;
pub mod ssa;
mod survey;
mod tidy;
mod verify;
mod wide;

pub use ids::{Block, FuncId, JetId, RoutineId, Value};
pub use jet::{
    BeltOp, BlockOp, FIELD_MODULUS, FieldArm, FloatArm, FloatOp, JetSpec, Lowering, Pin, Prim,
};
pub use program::{AnalysisStats, MAX_ARGS, Options, Program};
pub use registry::{Binding, Registry};
pub use site::{Site, SiteId, Sites, Track};
pub use verify::verify;
pub use wide::{WidePrims, Widths};
