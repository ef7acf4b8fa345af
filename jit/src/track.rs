//! Keeping the site known to a profile.

use std::mem::offset_of;

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use fletch_ska::Track;
use fletch_vm::native::Context;
use fletch_vm::profile::MOST_CALLERS;

use crate::abi::{Emitter, in_context};

const SITE: i32 = in_context(offset_of!(Context, whereabouts.site));
const DEPTH: i32 = in_context(offset_of!(Context, whereabouts.depth));
const CALLERS: i32 = in_context(offset_of!(Context, whereabouts.callers));

impl Emitter<'_> {
    pub fn track(&mut self, track: Track) {
        let base = self.base();
        if let Track::At(site) = track {
            let site = self.word(site.0.into());
            return self.store_half(site, base, SITE);
        }
        let depth = self.builder.ins().uload32(MemFlagsData::trusted(), base, DEPTH);
        if let Track::Push(site) = track {
            let [site, last] = [site.0.into(), MOST_CALLERS as u64].map(|word| self.word(word));
            let index = self.builder.ins().umin(depth, last);
            let offset = self.builder.ins().ishl_imm_u(index, 2);
            let address = self.address(offset);
            self.store_half(site, address, CALLERS);
        }
        let depth = self.builder.ins().iadd_imm_s(depth, if track == Track::Pop { -1 } else { 1 });
        self.store_half(depth, base, DEPTH);
    }

    fn store_half(&mut self, value: Value, address: Value, offset: i32) {
        self.builder.ins().istore32(MemFlagsData::trusted(), value, address, offset);
    }
}
