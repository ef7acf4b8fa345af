//! `fletch state`: looking after a data directory.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use fletch::{Error, KernelError, Mode, StorageError, log};
use fletch_kernel::{ExportedState, Kernel, Load, files};
use fletch_pma::{Damage, FORMAT, Info, Store};

use crate::args::Compiling;
use crate::session::Session;
use crate::{Stop, output};

#[derive(Subcommand)]
pub enum State {
    /// Print the kernel's hash, its event number and the sizes of its files
    Info(Place),
    /// Verify every checksum, and replay the log; nothing is written
    Check(Place),
    /// Free the disk space of all that the state no longer reaches
    Collect(Place),
    /// Write the state to a file that NockVM or `import` loads
    Export(Export),
    /// Take the state from an exported state or a NockVM checkpoint
    Import(Import),
}

#[derive(Args)]
pub struct Place {
    /// The data directory
    #[arg(long, value_name = "DIR")]
    data_dir: PathBuf,
}

#[derive(Args)]
pub struct Export {
    /// The file to write
    file: PathBuf,
    #[command(flatten)]
    place: Place,
    /// If the log is damaged, export the state as of the last event before the damage
    #[arg(long)]
    salvage: bool,
}

#[derive(Args)]
pub struct Import {
    /// An exported state, a checkpoint of version 0, 1 or 2, or a directory of two checkpoints
    file: PathBuf,
    #[command(flatten)]
    place: Place,
    /// The kernel that is to have the state: a jam, a .nock file or a .hoon file. A new directory
    /// needs one
    #[arg(long)]
    kernel: Option<PathBuf>,
    /// Replace the state of a kernel that has had events
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    compiling: Compiling,
}

pub fn state(session: &Session, command: &State) -> Result<(), Stop> {
    match command {
        State::Info(place) => print_info(place.store(session)?.info()),
        State::Check(place) => check(session, place),
        State::Collect(place) => collect(session, place),
        State::Export(args) => export(session, args),
        State::Import(args) => import(session, args),
    }
}

impl Place {
    fn store(&self, session: &Session) -> Result<Store, KernelError> {
        Ok(Store::open(&self.data_dir, &session.setup().storage, Damage::Refuse)?)
    }
}

fn print_info(info: Info) -> Result<(), Stop> {
    let hash: String = info.kernel_hash.iter().map(|byte| format!("{byte:02x}")).collect();
    output::print(format_args!("{:<14} {hash}", "kernel"))?;
    [
        ("format", FORMAT),
        ("event", info.event()),
        ("logged_events", info.logged_events),
        ("code_bytes", info.code_bytes),
        ("arena_bytes", info.arena_bytes),
        ("live_bytes", info.live_bytes),
        ("log_bytes", info.log_bytes),
    ]
    .iter()
    .try_for_each(|(name, figure)| output::print(format_args!("{name:<14} {figure}")))
}

fn check(session: &Session, place: &Place) -> Result<(), Stop> {
    let kernel = Kernel::read(session.setup(), &place.data_dir, Damage::Refuse)?;
    output::print(format_args!("intact, at event {}", kernel.event()))
}

fn collect(session: &Session, place: &Place) -> Result<(), Stop> {
    let mut kernel = Kernel::open(session.setup(), None, &place.data_dir)?;
    let size = |kernel: &Kernel| kernel.storage().map_or(0, |info| info.arena_bytes);
    let before = size(&kernel);
    #[allow(unsafe_code)]
    // SAFETY: no noun is held.
    unsafe { kernel.collect() }?;
    let after = size(&kernel);
    kernel.close()?;
    output::print(format_args!("the arena had {before} bytes, and has {after}"))
}

fn export(session: &Session, args: &Export) -> Result<(), Stop> {
    output::check_file(&args.file, &output::SOURCES, "a state")?;
    let damage = if args.salvage { Damage::Salvage } else { Damage::Refuse };
    let mut kernel = Kernel::read(session.setup(), &args.place.data_dir, damage)?;
    kernel.export_to(&args.file)?;
    output::print(format_args!("exported event {}", kernel.event()))
}

/// The saved state at `path`, or the later of the two checkpoints in it.
fn read_saved(path: &Path) -> Result<Vec<u8>, Stop> {
    let read = |path: &Path| {
        let file = files::read_state(path).map_err(|error| error.to_string())?;
        let saved = ExportedState::read(&file);
        Ok((saved.map_err(|why| format!("{}: {why}", path.display()))?.event, file))
    };
    let has_moved_on = |directory: &Path| directory.join("../pma").is_dir();
    let is_checkpoint = path.extension().is_some_and(|extension| extension == "chkjam");
    if has_moved_on(path) || (is_checkpoint && path.parent().is_some_and(has_moved_on)) {
        log("warning: this node keeps its state in pma, so its checkpoints are out of date; \
             have it write a file with --export-state-jam");
    }
    if !path.is_dir() {
        return read(path).map(|(_, file)| file).map_err(Stop::Message);
    }
    if Store::owns(&path.join("root")) {
        let advice = "is a data directory; `fletch state export` writes its state to a file";
        return Err(Stop::Message(format!("{} {advice}", path.display())));
    }
    match ["0.chkjam", "1.chkjam"].map(|name| read(&path.join(name))) {
        [Ok(first), Ok(second)] => Ok(if first.0 > second.0 { first.1 } else { second.1 }),
        [Ok((_, file)), Err(why)] | [Err(why), Ok((_, file))] => {
            log(format_args!("warning: {why}; the other checkpoint is taken"));
            Ok(file)
        }
        [Err(first), Err(second)] => Err(Stop::Message(format!("{first}; {second}"))),
    }
}

fn import(session: &Session, args: &Import) -> Result<(), Stop> {
    let directory = &args.place.data_dir;
    let is_new = match args.place.store(session).map(|store| store.info().event()) {
        Ok(event) if event > 0 && !args.replace => {
            let directory = directory.display();
            let refusal = format!("{directory} is at event {event}; --replace discards its state");
            return Err(Stop::Message(refusal));
        }
        Err(KernelError::Storage(StorageError::Vacant(_))) => true,
        found => found.map(|_| false)?,
    };
    let file = read_saved(&args.file)?;
    let start = |jam: Option<&[u8]>| match jam {
        Some(jam) if is_new => Kernel::create(session.setup(), jam, Some(&file), directory),
        _ => {
            let mut kernel = Kernel::open(session.setup(), None, directory)?;
            match jam {
                #[allow(unsafe_code)]
                // SAFETY: no noun is held.
                Some(jam) => unsafe { kernel.replace(jam, &file)? },
                None => kernel.import(&file)?,
            }
            Ok(kernel)
        }
    };
    let started = match &args.kernel {
        Some(kernel) => {
            let program = session.program(kernel, Mode::Standard, &args.compiling)?;
            program.as_kernel(|jam| start(Some(jam)))
        }
        None if is_new => return Err(Stop::Message("a new directory needs --kernel".into())),
        None => start(None).map_err(Error::from),
    };
    let kernel = started.map_err(|error| match error {
        Error::Kernel(KernelError::Import(why)) => {
            Stop::Message(format!("{}: {why}", args.file.display()))
        }
        error => error.into(),
    })?;
    let event = kernel.event();
    kernel.close()?;
    output::print(format_args!("imported event {event}"))
}
