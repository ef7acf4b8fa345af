//! What a kernel needs of its host.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use fletch_vm::{Config, Interrupter, SetupError, Vm};

/// How a [`Kernel`](crate::Kernel) gets its VMs. It takes a fresh one for each upgrade, so that the
/// old kernel's code is freed and the new kernel's library gets the jets.
pub struct Setup {
    /// Describes a VM.
    pub config: Box<dyn Fn() -> Config + Send>,
    /// Is given the handle that interrupts the kernel: before anything runs, and whenever that
    /// handle changes.
    pub watch: Box<dyn Fn(Interrupter) + Send>,
    /// Is told of trouble that the kernel outlives. By default, this goes to standard error.
    pub warn: Box<dyn Fn(&str) + Send>,
    /// The file that the kernel comes from. With one, a data directory is backed up before it is
    /// taken over on opening, unless its own kernel came from there too.
    pub file: Option<PathBuf>,
    /// How its data directory works.
    pub storage: fletch_pma::Options,
    /// Events are committed once they have taken this long, so a restart replays about this much.
    pub replay_time: Duration,
}

impl Setup {
    /// The defaults, with VMs as `config` describes them.
    pub fn new(config: impl Fn() -> Config + Send + 'static) -> Setup {
        Setup {
            config: Box::new(config),
            watch: Box::new(drop),
            warn: Box::new(|warning| _ = writeln!(std::io::stderr(), "warning: {warning}")),
            file: None,
            storage: fletch_pma::Options::default(),
            replay_time: Duration::from_millis(100),
        }
    }

    /// What a data directory remembers of the kernel's file.
    pub(crate) fn label(&self) -> Option<Vec<u8>> {
        let file = self.file.as_ref()?;
        let path = std::path::absolute(file).unwrap_or_else(|_| file.clone());
        Some([path.as_os_str().as_encoded_bytes(), b"\n"].concat())
    }

    pub(crate) fn vm(&self, arena_span: u64) -> Result<Vm, SetupError> {
        Vm::new(Config { arena_span, ..(self.config)() })
            .inspect(|vm| (self.watch)(vm.interrupter()))
    }
}
