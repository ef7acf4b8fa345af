//! Typed indices, so that an id cannot index the wrong table.

macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis $name:ident = $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(transparent)]
        $visibility struct $name(pub u32);

        impl $name {
            /// The id as an index into its table.
            #[inline(always)]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The id that the next entry pushed onto `table` will have.
            pub fn after<T>(table: &[T]) -> $name {
                $name(table.len() as u32)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}{}", $prefix, self.0)
            }
        }
    )*};
}

ids! {
    /// An SSA value, which always holds a noun.
    pub Value = "v";
    /// A basic block.
    pub Block = "b";
    /// A function of a [`Program`](crate::Program).
    pub FuncId = "fn";
    /// A [`Routine`](crate::ssa::Routine) of a [`Program`](crate::Program).
    pub RoutineId = "rt";
    /// A jet, by its place in the list that the [`Registry`](crate::Registry) was given.
    pub JetId = "jet";
    /// A core that `%fast` has registered.
    pub(crate) CoreId = "core";
    /// An interned [`Sock`](crate::sock::Sock).
    pub(crate) SockId = "sock";
    /// A symbolic noun, during the analysis of one function.
    pub(crate) Sym = "s";
}
