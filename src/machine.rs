//! Plain Nock, with no kernel.

use fletch_kernel::{HasVm, Load, Wiring, evaluate, kick, slam};
use fletch_noun::Noun;
use fletch_value::{from_noun, to_noun};
use fletch_vm::Vm;

use crate::{Error, Interrupter, Program, Settings, Stats, Value};

/// Evaluates Nock on the caller's thread. Compiled code is kept from call to call, and nothing
/// else is.
///
/// ```
/// use fletch::{Machine, Program, Settings};
///
/// let mut machine = Machine::new(&Settings::default())?;
/// let product = machine.evaluate(&"[40 41]".parse()?, &"[4 0 3]".parse()?)?;
/// assert_eq!(product.to::<u64>()?, 42);
///
/// let range = machine.run(&Program::read("examples/range.nock")?)?;
/// assert_eq!(machine.slam(&range, 3u64)?.to::<Vec<u64>>()?, [0, 1, 2]);
/// # Ok::<(), fletch::Error>(())
/// ```
pub struct Machine(Vm);

impl Machine {
    /// A machine that prints to standard error.
    pub fn new(settings: &Settings) -> Result<Machine, Error> {
        settings.vm().map(Machine)
    }

    /// The product of `formula` on `subject`.
    pub fn evaluate(&mut self, subject: &Value, formula: &Value) -> Result<Value, Error> {
        self.compute(|vm| {
            let (subject, formula) = (to_noun(vm.heap(), subject)?, to_noun(vm.heap(), formula)?);
            Ok(evaluate(vm, subject, formula)?)
        })
    }

    /// The product of the trap in `program`; or, if that is a `.nasm` formula, its product on 0.
    pub fn run(&mut self, program: &Program) -> Result<Value, Error> {
        self.compute(|vm| {
            let noun = program.load_code(vm.heap())?;
            let is_formula = program.is_formula(vm.heap(), noun);
            Ok(if is_formula { evaluate(vm, Noun::ZERO, noun) } else { kick(vm, noun) }?)
        })
    }

    /// The product of `gate` on `sample`. Each call copies the gate, with its library, into the
    /// machine.
    pub fn slam(&mut self, gate: &Value, sample: impl Into<Value>) -> Result<Value, Error> {
        self.compute(|vm| {
            let (gate, sample) = (to_noun(vm.heap(), gate)?, to_noun(vm.heap(), &sample.into())?);
            Ok(slam(vm, gate, sample)?)
        })
    }

    /// A handle by which another thread can end a computation.
    pub fn interrupter(&self) -> Interrupter {
        self.0.interrupter()
    }

    /// The work that it has done.
    pub fn stats(&self) -> Stats {
        self.0.stats()
    }

    fn compute(
        &mut self,
        work: impl FnOnce(&mut Vm) -> Result<Noun, Error>,
    ) -> Result<Value, Error> {
        let mark = self.0.heap().mark();
        let product = work(&mut self.0).map(|noun| from_noun(self.0.heap(), noun));
        #[allow(unsafe_code)]
        // SAFETY: the product has been copied out.
        unsafe { self.0.sweep(mark, &mut []) }.map_err(|fault| Error::Crash(fault.into()))?;
        product
    }
}

#[doc(hidden)]
impl HasVm for Machine {
    fn vm_mut(&mut self) -> &mut Vm {
        &mut self.0
    }
}
