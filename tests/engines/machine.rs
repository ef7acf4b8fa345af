//! VMs set up in every way, behind one interface of noun text.

use std::sync::{Arc, Mutex};

use fletch::{Engine, Fault, Settings};
use fletch_kernel::Wiring;
use fletch_noun::{Heap, Noun};
use fletch_vm::{Body, Config, Console, Family, Handler, Jet, JetResult, Tone, Vm};

/// `+mink` under a label of its own, so that tests need no prelude.
static CATCH: Family = Family {
    name: "catch",
    jets: &[Jet { path: "k.138/one/catch", args: &[24, 25, 13], body: Body::Calling(catch) }],
};

fn catch(vm: &mut Vm, args: &[Noun]) -> JetResult {
    let (tag, noun) = match vm.virtualise(args[0], args[1], Handler::Gate(args[2]))? {
        Tone::Product(noun) => (0, noun),
        Tone::Block(noun) => (1, noun),
        Tone::Crash(noun) => (2, noun),
    };
    Ok(vm.heap().cons(Noun::direct(tag), noun)?)
}

/// A noun as text. The mug stands for whatever is cut off.
fn show(heap: &Heap, noun: Noun) -> String {
    let printed = heap.print(noun, 400).text;
    if printed.len() < 300 { printed } else { format!("{printed} mug {}", heap.mug(noun)) }
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Console for Log {
    fn slog(&mut self, heap: &Heap, _priority: u64, tank: Noun) {
        self.0.lock().unwrap().push(show(heap, tank));
    }

    fn bout(&mut self, _elapsed: std::time::Duration) {
        self.0.lock().unwrap().push("bout".into());
    }
}

/// The product, or the fault and trace; and what was printed.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub result: Result<String, (Fault, String)>,
    pub log: Vec<String>,
}

pub struct Machine {
    pub name: String,
    pub vm: Vm,
    log: Log,
}

impl Machine {
    pub fn new(engine: Engine, adjust: impl FnOnce(&mut Config)) -> Machine {
        let mut config = Settings { engine, memory: Some(1 << 30), ..Settings::default() }.config();
        let log = Log::default();
        config.console = Box::new(log.clone());
        config.jets.push(&CATCH);
        adjust(&mut config);
        let name = format!(
            "{engine:?} stress={} threshold={} off={:?}",
            config.stress, config.jit_threshold, config.disabled
        );
        Machine { name, vm: Vm::new(config).unwrap(), log }
    }

    /// A machine on which everything that is called runs in its highest tier at once.
    pub fn eager(engine: Engine, adjust: impl FnOnce(&mut Config)) -> Machine {
        Machine::new(engine, |config| {
            config.jit_threshold = 0;
            config.disabled.push("interpret-first".into());
            adjust(config);
        })
    }

    pub fn each_engine() -> [Machine; 3] {
        [Engine::Reference, Engine::Bytecode, Engine::Jit]
            .map(|engine| Machine::eager(engine, |_| {}))
    }

    pub fn show(&self, noun: &str) -> String {
        show(self.vm.heap(), self.vm.heap().parse(noun).unwrap())
    }

    /// Calls `formula`, so that it is compiled rather than only interpreted.
    pub fn run(&mut self, subject: &str, formula: &str) -> Outcome {
        let [subject, formula] = [subject, &format!("[2 [0 1] 1 {formula}]")]
            .map(|text| self.vm.heap().parse(text).unwrap());
        let result = self.vm.run(subject, formula);
        let heap = self.vm.heap();
        let result = result
            .map(|product| show(heap, product))
            .map_err(|failure| (failure.fault, show(heap, failure.trace)));
        Outcome { result, log: std::mem::take(&mut self.log.0.lock().unwrap()) }
    }

    pub fn counter(&self, name: &str) -> u64 {
        self.vm.stats().counter(name).unwrap()
    }
}
