//! Jets against the Nock of a prelude, on seeded arguments.

pub mod cases;
pub mod shapes;

use fletch::{Engine, Fault, Settings};
use fletch_jets::ZKVM;
use fletch_kernel::Wiring;
use fletch_noun::Noun;
use fletch_vm::{Body, Jet, Refusal, Vm};

use self::cases::Case;
use self::shapes::{Damage, GATES, Maker};

/// Gives the trap that an arm such as `+tap` makes, which the arm itself kicks at once.
const UNKICKED: &str = "
=/  unkicked
  |=  [door=* pull=*]
  ?>  ?=([%9 @ *] pull)
  =/  arm  .*(door [0 +<.pull])
  ?>  ?=([%7 * %9 %2 %0 %1] arm)
  .*(door +<.arm)
";

/// Hoon for `[gates cores]`: the lists of [`GATES`], and of the core behind each case.
fn library(cases: &[Case]) -> String {
    let list = |items: Vec<&str>| format!("^-  (list)\n:~  {}\n==", items.join("\n"));
    let cores = list(cases.iter().map(|case| &*case.core).collect());
    format!("{UNKICKED}:-  {}\n{cores}\n", list(GATES.to_vec()))
}

/// The product of a jammed trap. Kicking it registers its prelude's cores with `vm`.
pub fn kick(vm: &mut Vm, jam: &[u8]) -> Noun {
    let trap = vm.heap().cue(jam).unwrap();
    fletch_kernel::kick(vm, trap).unwrap()
}

/// A VM that has the library.
struct Machine {
    vm: Vm,
    gates: Vec<Noun>,
    cores: Vec<Noun>,
}

impl Machine {
    fn new(jam: &[u8], engine: Engine, disabled: &[&str]) -> Machine {
        let disabled = disabled.iter().copied().map(String::from).collect();
        let mut vm = Settings { engine, disabled, ..Settings::default() }.vm().unwrap();
        let library = kick(&mut vm, jam);
        let (gates, cores) = vm.heap().cell(library).unwrap();
        let [gates, cores] = [gates, cores].map(|list| vm.heap().items(list).collect());
        Machine { vm, gates, cores }
    }

    /// The core of case `index`, holding the arguments that `seed` stands for.
    #[allow(unsafe_code)]
    fn prepare(&mut self, index: usize, case: &Case, seed: u64) -> Noun {
        // SAFETY: no Nock runs while there are two handles, so nothing is collected.
        let heap = &unsafe { self.vm.heap().alias() };
        // A cell in place of an atom makes `+dec` loop, so only a jet that can be asked first gets one.
        let worst = if can_be_asked(case.jet) { Damage::Graft } else { Damage::Prune };
        let args = Maker::new(heap, &mut self.vm, &self.gates, seed).arguments(case.shapes, worst);
        case.jet.args.iter().zip(args).fold(self.cores[index], |core, (&axis, arg)| {
            heap.edit(core, Noun::direct(axis), arg).unwrap().expect("the core has that axis")
        })
    }

    fn arguments(&self, jet: &Jet, core: Noun) -> Vec<Noun> {
        jet.args
            .iter()
            .map(|&axis| self.vm.heap().slot(core, Noun::direct(axis)).unwrap())
            .collect()
    }

    /// The product of the core's arm as text, or nothing for a crash.
    fn outcome(&mut self, core: Noun) -> Option<String> {
        match fletch_kernel::kick(&mut self.vm, core) {
            Ok(product) => Some(self.vm.heap().print(product, 1 << 20).text),
            Err(crash) if crash.fault == Fault::Exit => None,
            Err(crash) => panic!("{crash}"),
        }
    }

    fn declines(&mut self, jet: &Jet, args: &[Noun]) -> bool {
        matches!(ask(&mut self.vm, jet, args), Some(Err(Refusal::Decline | Refusal::Withdraw)))
    }

    fn calls(&self, jet: &Jet) -> u64 {
        self.vm.stats().jet_calls.iter().find(|(path, _)| *path == jet.path).map_or(0, |jet| jet.1)
    }
}

/// What `jet` says, if it [can be asked](can_be_asked).
fn ask(vm: &mut Vm, jet: &Jet, args: &[Noun]) -> Option<fletch_vm::JetResult> {
    match (pure(jet), jet.body) {
        (Some(run), _) => Some(run(vm.heap(), args)),
        (None, Body::Tuned(_, run) | Body::Calling(run)) if can_be_asked(jet) => {
            Some(run(vm, args))
        }
        _ => None,
    }
}

fn pure(jet: &Jet) -> Option<fn(&fletch_noun::Heap, &[Noun]) -> fletch_vm::JetResult> {
    if let Body::Pure(run)
    | Body::Inline(_, run)
    | Body::Blocks(_, run)
    | Body::Field(_, run)
    | Body::Float(_, run) = jet.body
    {
        Some(run)
    } else {
        None
    }
}

/// Whether `jet` runs no Nock, and so may be called outside a computation.
fn can_be_asked(jet: &Jet) -> bool {
    let is_zkvms = ZKVM.iter().flat_map(|family| family.jets).any(|other| other.path == jet.path);
    pure(jet).is_some()
        || matches!(jet.body, Body::Tuned(..))
        || (is_zkvms && matches!(jet.body, Body::Calling(_)))
}

/// Asserts that the jet of each case is bound in the prelude that `compile` uses, and gives what
/// that prelude's Nock gives.
pub fn assert_agreement(cases: &[Case], compile: impl Fn(&str) -> Vec<u8>) {
    let jam = compile(&library(cases));
    let mut jetted = [Engine::Reference, Engine::Jit].map(|engine| Machine::new(&jam, engine, &[]));
    for (index, case) in cases.iter().enumerate() {
        let (jet, mut products) = (case.jet, 0);
        let mut plain = Machine::new(&jam, Engine::Reference, &[jet.path]);
        let calls_before = jetted[0].calls(jet);
        for seed in 0..case.rounds {
            let core = plain.prepare(index, case, seed);
            let args = plain.arguments(jet, core);
            if plain.declines(jet, &args) {
                continue;
            }
            let shown: Vec<_> =
                args.iter().map(|&arg| plain.vm.heap().print(arg, 400).text).collect();
            let expected = plain.outcome(core);
            products += u64::from(expected.is_some());
            for machine in &mut jetted {
                let core = machine.prepare(index, case, seed);
                assert_eq!(machine.outcome(core), expected, "{} on {shown:?}", jet.path);
            }
        }
        assert!(products >= case.rounds / 5, "{} gave only {products} products", jet.path);
        assert!(jetted[0].calls(jet) >= calls_before + products, "{} is not bound", jet.path);
    }
}
