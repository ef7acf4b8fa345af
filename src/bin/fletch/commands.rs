//! The commands that compute one thing.

use fletch::{Mode, ParseError, Prelude, Program, Sources, Value, log};
use fletch_kernel::{Load, files};
use fletch_noun::{Heap, Noun};
use fletch_vm::Vm;

use crate::output::{self, deliver};
use crate::session::Session;
use crate::{Stop, args};

/// The noun that `text` spells, where `@FILE` stands for the [`Program`] in that file.
pub fn parse_noun(heap: &Heap, text: &str) -> Result<Noun, ParseError> {
    let load = |name: &str| Program::read(name)?.load(heap);
    heap.parse_with(text, |name| load(name).map_err(|error| error.to_string()))
}

/// The noun typed as the argument called `name`.
pub fn argument(heap: &Heap, name: &str, text: &str) -> Result<Noun, Stop> {
    parse_noun(heap, text).map_err(|error| Stop::Message(format!("{name}:{error}")))
}

/// The same, for a noun that must outlast a kernel's events.
pub fn value_argument(name: &str, text: &str) -> Result<Value, Stop> {
    let load = |file: &str| Program::read(file)?.value();
    Value::parse_with(text, |file| load(file).map_err(|error| error.to_string()))
        .map_err(|error| Stop::Message(format!("{name}:{error}")))
}

/// A program that is ready to run.
pub enum Job {
    /// A trap, and the sample to slam its product with.
    Trap(Noun, Option<Noun>),
    Formula {
        subject: Noun,
        formula: Noun,
    },
}

impl Job {
    pub fn load(heap: &Heap, program: &Program, arg: Option<&str>) -> Result<Job, Stop> {
        let arg = arg.map(|text| argument(heap, "--arg", text)).transpose()?;
        let noun = program.load_code(heap)?;
        Ok(match program.is_formula(heap, noun) {
            true => Job::Formula { subject: arg.unwrap_or(Noun::ZERO), formula: noun },
            false if heap.head(noun).is_some_and(Noun::is_cell) => Job::Trap(noun, arg),
            false => {
                let file = program.path().display();
                return Err(Stop::Message(format!(
                    "{file}: not a trap; if it is a formula, try `fletch nock SUBJECT @{file}`"
                )));
            }
        })
    }

    pub fn run(self, vm: &mut Vm) -> Result<Noun, Stop> {
        Ok(match self {
            Job::Trap(trap, sample) => {
                let product = fletch_kernel::kick(vm, trap)?;
                sample.map_or(Ok(product), |sample| fletch_kernel::slam(vm, product, sample))?
            }
            Job::Formula { subject, formula } => fletch_kernel::evaluate(vm, subject, formula)?,
        })
    }
}

pub fn nock(session: &mut Session, args: &args::Nock) -> Result<(), Stop> {
    args.out.as_deref().map(output::check_jam_file).transpose()?;
    let vm = session.vm()?;
    let subject = argument(vm.heap(), "SUBJECT", &args.subject)?;
    let formula = argument(vm.heap(), "FORMULA", &args.formula)?;
    let product = fletch_kernel::evaluate(vm, subject, formula)?;
    deliver(vm.heap(), product, args.out.as_deref())
}

pub fn run(session: &mut Session, args: &args::Run) -> Result<(), Stop> {
    args.out.as_deref().map(output::check_jam_file).transpose()?;
    let program = session.program(&args.call.file, Mode::Arbitrary, &args.call.compiling)?;
    let vm = session.vm()?;
    vm.prepare_compiler();
    let product = Job::load(vm.heap(), &program, args.call.arg.as_deref())?.run(vm)?;
    deliver(vm.heap(), product, args.out.as_deref())?;
    if args.out.is_none() && args.call.arg.is_none() && is_hoon_gate(vm.heap(), product) {
        log("note: the product looks like a gate, which --arg would call");
    }
    Ok(())
}

/// Whether `noun` has a sample, and a battery that is one formula with a spot.
fn is_hoon_gate(heap: &Heap, noun: Noun) -> bool {
    let at = |axis| heap.slot(noun, Noun::direct(axis));
    at(6).is_some() && [at(4), at(20)] == [Some(Noun::direct(11)), Some(Noun::term("spot"))]
}

pub fn hoonc(session: &mut Session, args: &args::Hoonc) -> Result<(), Stop> {
    let output = output::file(&args.output);
    output::check_jam_file(&output)?;
    if !args.dir.is_dir() {
        let advice = "is not a directory; name the tree to import from after the entry";
        return Err(Stop::Message(format!("{} {advice}", args.dir.display())));
    }
    let sources = Sources::tree(&args.entry, &args.dir)?;
    let prelude = if args.no_prewarm { Prelude::FromText } else { Prelude::Prewarmed };
    let mode = if args.arbitrary { Mode::Arbitrary } else { Mode::Standard };
    let jam = session.hoonc(&args.entry, prelude)?.build(&sources, mode)?;
    Ok(files::write(&output, &jam)?)
}
