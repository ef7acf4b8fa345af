//! CLIF to linked machine code, laid end to end.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{ExternalName, Value};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, FinalizedRelocTarget};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use crate::abi::{Emitter, Place, Shape};

/// The most native code there can be: AArch64's direct branches reach no further.
pub const CAPACITY: u32 = 127 << 20;

const ALIGNMENT: usize = 32;

pub struct Assembler {
    isa: OwnedTargetIsa,
    context: Context,
    builder_context: FunctionBuilderContext,
    /// The code that has not been taken yet, and where it belongs.
    bytes: Vec<u8>,
    start: u32,
    /// Whether to keep the text of the latest function.
    lists: bool,
}

impl Assembler {
    /// An assembler for this machine, if it is one that we can link for.
    pub fn new(lists: bool) -> Option<Assembler> {
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        // Analysis has done the optimising. Cranelift's would also hoist the loads that notice an interrupt.
        let chosen = [
            ("opt_level", "none"),
            ("enable_pinned_reg", "true"),
            ("preserve_frame_pointers", "true"),
            ("unwind_info", "false"),
            ("enable_verifier", verify),
        ];
        chosen.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        cfg!(any(target_arch = "x86_64", target_arch = "aarch64")).then(|| Assembler {
            isa,
            context: Context::new(),
            builder_context: FunctionBuilderContext::new(),
            bytes: Vec::new(),
            start: 0,
            lists,
        })
    }

    /// The convention of `extern "C"`.
    pub fn host(&self) -> CallConv {
        self.isa.default_call_conv()
    }

    /// Adds the function that `write` emits, given its parameters and its own place.
    pub fn assemble(
        &mut self,
        shape: Shape,
        write: impl FnOnce(&mut Emitter, &[Value], Place),
    ) -> Option<Place> {
        let place = Place(self.start + self.bytes.len() as u32);
        self.context.clear();
        self.context.set_disasm(self.lists);
        self.context.func.signature = shape.signature();
        let (mut code, params) = Emitter::new(
            FunctionBuilder::new(&mut self.context.func, &mut self.builder_context),
            &*self.isa,
        );
        write(&mut code, &params, place);
        code.builder.seal_all_blocks();
        code.builder.finalize(self.isa.frontend_config());

        let compiled = self.context.compile(&*self.isa, &mut ControlPlane::default()).map(drop);
        debug_assert!(compiled.is_ok(), "{compiled:?}");
        compiled.ok()?;
        let buffer = &self.context.compiled_code()?.buffer;
        let mut bytes = buffer.data().to_vec();
        for relocation in buffer.relocs() {
            let FinalizedRelocTarget::ExternalName(ExternalName::User(name)) = relocation.target
            else {
                return None;
            };
            let target = i64::from(self.context.func.params.user_named_funcs()[name].index);
            let distance = target + relocation.addend - i64::from(place.0 + relocation.offset);
            let field = bytes[relocation.offset as usize..].first_chunk_mut::<4>()?;
            *field = match relocation.kind {
                Reloc::X86CallPCRel4 => distance as u32,
                Reloc::Arm64Call => {
                    u32::from_le_bytes(*field) | (distance >> 2) as u32 & 0x03ff_ffff
                }
                _ => return None,
            }
            .to_le_bytes();
        }
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        (place.0 as usize + bytes.len() <= CAPACITY as usize).then(|| {
            self.bytes.extend(bytes);
            place
        })
    }

    /// The instructions of the latest function as text, if that is kept.
    pub fn listing(&self) -> Option<String> {
        self.context.compiled_code()?.vcode.clone()
    }

    /// The code added since the last call. It follows directly on what that gave.
    pub fn take(&mut self) -> Vec<u8> {
        self.start += self.bytes.len() as u32;
        std::mem::take(&mut self.bytes)
    }
}
